server-fault = this command met a fault in Sereno itself
server-fault-hint = `sereno diagnose` shows where
    .app = the diagnostics in Settings show where
    .remedy = settings-app
server-other-protocol = this background process speaks protocol { $ours }, and the client { $theirs }
server-no-capability = the client's hello does not name the capability `{ $name }`
server-unreadable = the background process could not take or answer that message: { $cause }
server-locked = another background process holds { $path } and does not listen
server-locked-hint = end that `sereno serve` process and try again
    .app = end that process and try again
    .remedy = try-again

server-doing-lock = lock { $path }
server-doing-remove-socket = remove the socket
server-doing-handle-signals = handle signals
