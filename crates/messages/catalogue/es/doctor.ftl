doctor-confined = Los agentes y las comprobaciones están aislados
doctor-sandbox-waived = Elegiste ejecutar sin aislamiento: { $cause }
doctor-port-granted = El puerto { $port } está concedido: los agentes pueden cambiar sus datos, y las funciones se construyen de una en una
doctor-port-granted-hint = no guardes ahí nada que no puedas perder
doctor-keychain-opens = Se abre
doctor-webhooks-locked = No se puede avisar a ningún webhook: { $cause }
doctor-webhooks-locked-hint = desbloquéalo, o da a cada webhook un `address_env`
doctor-keychain-not-needed = Aquí no se puede abrir ninguno, y ningún agente lo necesita
doctor-demo-needs-no-agent = Las respuestas de la demo están grabadas, así que no se llama a ningún agente
doctor-agent-gave-no-answer = { $name } arrancó, y { $what }
doctor-agent-gave-no-answer-hint = lee su salida; el modelo debe poder llamar a herramientas
doctor-agent-answers = { $name } responde
doctor-no-result = no entregó ningún resultado
doctor-no-budget = no tenía presupuesto
doctor-agent-must-wait = { $name } tiene que esperar: { $cause }
doctor-agent-must-wait-hint = una ejecución espera lo que haga falta
doctor-agent-failed = { $name }: { $cause }
doctor-nothing-approved = No se probaron la instalación ni las comprobaciones del proyecto, porque aún no has aprobado ninguna orden
doctor-nothing-approved-hint = aprueba un plan y vuelve a comprobar
doctor-awaits-skeleton = La instalación y las comprobaciones del proyecto se aplican a partir del esqueleto
doctor-setup-works = `{ $command }` funciona
doctor-no-checks = No hay ninguna, así que solo se ejecuta la comprobación de cada función
doctor-no-checks-hint = define `verify` en sereno.toml
doctor-checks-passed =
    { $n ->
        [one] { $n } comprobación superada
       *[other] { $n } comprobaciones superadas
    }
doctor-free-space = Quedan { $gigabytes } GB libres
doctor-free-some-space = libera espacio: cada trabajo tiene dos copias con sus dependencias
doctor-nothing-uncommitted = No hay ninguno
doctor-uncommitted = Los agentes no verán { $files }
doctor-uncommitted-hint = haz commit de los que necesiten
doctor-on-battery = Con batería, al { $percent }%, y cerrar la tapa puede suspender el equipo
doctor-on-battery-hint = enchúfalo y deja la tapa abierta
doctor-plugged-in = Enchufado, pero cerrar la tapa puede suspender el equipo
doctor-plugged-in-hint = deja la tapa abierta
doctor-turn-sleep-off = desactiva la suspensión automática esta noche
doctor-kept-awake = El equipo se mantendrá despierto
doctor-before-any-change = antes de cualquier cambio
