ui-inbox-allow-for-this-project = Allow for this project
ui-inbox-allow-for-this-run = Allow for this run
ui-inbox-allow-once = Allow once
ui-inbox-ask-again = Ask me again
ui-inbox-asks-you = Asks you
ui-inbox-call = Call
ui-inbox-call-this-tool = Call this tool?
ui-inbox-denied-hosts = Hosts that you have denied
ui-inbox-deny = Deny
ui-inbox-edit = Edit
ui-inbox-empty-help = Questions from agents and blocked features appear here, from every project.
ui-inbox-every-project = Every project
ui-inbox-expiry = Counts as denied at { $time }, in { $span }
ui-inbox-get-a-copy-of = Get a copy of
ui-inbox-get-the-variable = Get the variable
ui-inbox-grant-this = Let the sandbox have this?
ui-inbox-held-up = Held up
ui-inbox-holds-dependants = Part of it is simulated, so the features that need it wait
ui-inbox-make-this-edit = Make this edit?
ui-inbox-once = once
ui-inbox-permissions = Permissions
ui-inbox-project-set-up = Project set-up
ui-inbox-reach = Reach
ui-inbox-reach-hosts =
    { $n ->
        [one] Reach a host?
       *[other] Reach { $n } hosts?
    }
ui-inbox-read = Read
ui-inbox-read-this-file = Read this file?
ui-inbox-revoke = Revoke
ui-inbox-run-broken-code = Run code that is broken on purpose,
ui-inbox-run-the-command = Run the command
ui-inbox-run-this-command = Run this command?
ui-inbox-take-a-look = Take a look
ui-inbox-until-the-run-ends = until the run ends
ui-inbox-until-you-revoke-it = until you revoke it
ui-inbox-use-your-login-for = Use your login for
ui-inbox-waiting-for-you = Waiting for you
ui-inbox-what-you-have-allowed = What you have allowed
ui-inbox-with-checks-access = with all the access that the checks have
ui-inbox-write-in = Write in
ui-inbox-tick-one = Tick at least one to allow
