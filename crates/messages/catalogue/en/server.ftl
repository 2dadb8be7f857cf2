server-fault = this command met a fault in Sereno itself
server-fault-hint = `sereno diagnose` shows where
server-other-protocol = this executor speaks protocol { $ours }, and the client { $theirs }
server-no-capability = the client's hello does not name the capability `{ $name }`
server-unreadable = the executor could not take or answer that message: { $cause }
server-locked = another executor holds { $path } and does not listen
server-locked-hint = end that `sereno serve` process and try again

server-doing-lock = lock { $path }
server-doing-remove-socket = remove the socket
server-doing-handle-signals = handle signals
