server-fault = este comando topó con un fallo del propio Sereno
server-fault-hint = `sereno diagnose` muestra dónde
    .app = el diagnóstico de Ajustes muestra dónde
    .remedy = settings-app
server-other-protocol = este proceso en segundo plano habla el protocolo { $ours }, y el cliente el { $theirs }
server-no-capability = el saludo del cliente no nombra la capacidad `{ $name }`
server-unreadable = el proceso en segundo plano no pudo recibir o responder ese mensaje: { $cause }
server-locked = otro proceso en segundo plano tiene { $path } y no escucha
server-locked-hint = termina ese proceso `sereno serve` e inténtalo de nuevo
    .app = termina ese proceso e inténtalo de nuevo
    .remedy = try-again

server-doing-lock = bloquear { $path }
server-doing-remove-socket = eliminar el socket
server-doing-handle-signals = atender las señales
