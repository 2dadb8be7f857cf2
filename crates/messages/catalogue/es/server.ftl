server-fault = este comando topó con un fallo del propio Sereno
server-fault-hint = `sereno diagnose` muestra dónde
server-other-protocol = este ejecutor habla el protocolo { $ours }, y el cliente el { $theirs }
server-no-capability = el saludo del cliente no nombra la capacidad `{ $name }`
server-unreadable = el ejecutor no pudo recibir o responder ese mensaje: { $cause }
server-locked = otro ejecutor tiene { $path } y no escucha
server-locked-hint = termina ese proceso `sereno serve` e inténtalo de nuevo

server-doing-lock = bloquear { $path }
server-doing-remove-socket = eliminar el socket
server-doing-handle-signals = atender las señales
