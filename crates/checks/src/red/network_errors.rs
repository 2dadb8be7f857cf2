//! Recognises a direct connection that the sandbox blocked. The proxy never sees one, so only the output shows it.

use std::rc::Rc;

use regex::Regex;
use sereno_ecosystems::compiled_pattern;

/// For failed name look-ups and for unreachable networks: how programs print one, and how a test that is about such
/// errors names one. A name under `.invalid` resolves nowhere, with or without a sandbox.
fn patterns() -> [[Rc<Regex>; 2]; 2] {
    let lookup = concat!(
        r"(?i)failure in name resolution|name or service not known|nodename nor servname|no address associated with",
        r"|name does not resolve|getaddrinfo:? (EAI_AGAIN|ENOTFOUND)|\blookup [\w.-]+( on \S+)?: |no such host",
        r"|failed to lookup address|UnknownHostException|UnresolvedAddressException|(could not|unable to) resolve host",
    );
    let unreachable = concat!(
        r"(?i)network is unreachable|no route to host|connect E(NET|HOST)UNREACH|connect EPERM \d",
        r"|dial tcp \S+ connect: operation not permitted|curl: \(7\) Failed to connect to \S+",
    );
    [
        [lookup, r"|gaierror|EAI_|ENOTFOUND|DNSError|(Socket|Resolution)Error|UnknownHost|\.invalid\b"],
        [unreachable, r"|UNREACH\b|(Network|Host)Unreachable|NoRouteToHost"],
    ]
    .map(|[printed, named]| [printed.to_owned(), format!("{printed}{named}")].map(compiled_pattern))
}

/// The words with which `output` reports such errors, unless `tests`, the tests' source, quotes or simulates them.
pub fn network_errors<'a>(output: &'a str, tests: &str) -> Vec<&'a str> {
    let is_loopback = |error: &&str| ["to localhost", "to 127.", "to ::1", "to 0."].iter().any(|to| error.contains(to));
    let mut errors = Vec::new();
    for [printed, _] in patterns().iter().filter(|[_, named]| !named.is_match(tests)) {
        let lines = output.lines().filter(|line| !line.to_lowercase().contains("warn"));
        errors.extend(lines.filter_map(|line| Some(printed.find(line)?.as_str())).filter(|error| !is_loopback(error)));
    }
    errors.sort_unstable();
    errors.dedup();
    errors
}

#[cfg(test)]
mod tests {
    use super::network_errors;

    #[test]
    fn each_language_prints_a_blocked_connection_in_its_own_words() {
        let blocked = "socket.gaierror: [Errno -3] Temporary failure in name resolution
            OSError: [Errno 101] Network is unreachable
            [cause]: Error: getaddrinfo EAI_AGAIN rates.shop.test
            Error: connect ENETUNREACH 192.0.2.1:443 - Local (0.0.0.0:0)
            dial tcp: lookup rates.shop.test on [::1]:53: read udp [::1]:4->[::1]:53: read: connection refused
            dial tcp: lookup rates.shop.test on 127.0.0.53:53: server misbehaving
            dial tcp 192.0.2.1:443: connect: network is unreachable
            Custom { kind: Uncategorized, error: \"failed to lookup address information: Try again\" }
            java.net.UnknownHostException: rates.shop.test
            getaddrinfo: nodename nor servname provided, or not known (Socket::ResolutionError)
            curl: (6) Could not resolve host: rates.shop.test
            curl: (7) Failed to connect to 192.0.2.1 port 443 after 0 ms: Couldn't connect to server";
        for output in blocked.lines() {
            assert!(!network_errors(output, "assert rate() == 3").is_empty(), "{output}");
        }
    }

    #[test]
    fn a_missing_server_on_loopback_and_a_simulated_error_are_no_blocked_connection() {
        for (output, tests) in [
            ("ConnectionRefusedError: [Errno 111] Connection refused", ""),
            ("Error: connect ECONNREFUSED 127.0.0.1:3000", ""),
            ("curl: (7) Failed to connect to localhost port 80 after 0 ms: Couldn't connect to server", ""),
            ("OSError: [Errno 101] Network is unreachable", "side_effect=error(errno.ENETUNREACH)"),
            ("expected 'Could not resolve host'", "assert 'Could not resolve host' in message"),
            ("Error: getaddrinfo ENOTFOUND nowhere.invalid", "fetchRates('http://nowhere.invalid/')"),
        ] {
            assert_eq!(network_errors(output, tests), [""; 0]);
        }
    }
}
