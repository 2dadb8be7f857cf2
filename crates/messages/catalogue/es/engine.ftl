engine-run-not-blocked = la funcionalidad { $id } no está bloqueada
engine-run-not-blocked-hint = para reconstruir una funcionalidad terminada, recházala con una nota
engine-run-taken-over = la funcionalidad { $id } está en tus manos
engine-run-taken-over-hint = entrégala con `sereno hand-back`
    .app = entrégala antes
    .remedy = board
engine-run-holds-nothing = la funcionalidad { $id } no retiene nada
engine-run-no-admission = la funcionalidad { $id } no tiene trabajo simulado ni pendiente
engine-run-empty-note = el mensaje está vacío
engine-run-no-question = la funcionalidad { $id } no tiene ninguna pregunta abierta
engine-run-no-suggestion = su agente no sugirió ninguna respuesta, así que da una
engine-run-not-approved = la funcionalidad { $id } aún no está aprobada
engine-run-not-approved-hint = edítala en el plan
    .remedy = edit-plan
engine-run-completed = la funcionalidad { $id } está terminada
engine-run-completed-hint = devuélvela con `sereno reject`
    .app = devuélvela en Revisión
    .remedy = review
engine-run-no-task = no hay nada que hacer
engine-run-no-task-hint = conserva al menos un cambio
engine-run-run-is-unsupervised = hay una ejecución en marcha, y no pregunta antes de cada comando
engine-run-run-may-spend-more = hay una ejecución en marcha, y puede gastar { $left } más, por encima de tu presupuesto de { $budget }
engine-run-run-may-last-longer = hay una ejecución en marcha, y puede seguir después de tu hora de parada
engine-run-run-would-not-wait = hay una ejecución en marcha, y no esperaría a tu hora de inicio
engine-run-run-has-other-counts = hay una ejecución en marcha, y no respetaría tu número de funcionalidades o de trabajos
engine-run-join-or-wait = no se ha añadido nada; quita esa opción para unirte a la ejecución, o empieza esto cuando se haya parado
engine-run-question-closed = la pregunta { $question } no está abierta: se respondió o caducó
engine-run-question-closed-hint = `sereno answer` muestra las abiertas
    .app = la Bandeja muestra las abiertas
engine-run-asks-for-fewer =
    la pregunta { $question } pide { $n ->
        [one] { $n } permiso
       *[other] { $n } permisos
    }
engine-run-no-grant = no existe el permiso { $grant }
engine-run-no-grant-hint = `sereno grants` los enumera
    .app = la Bandeja muestra lo que has permitido y denegado
    .remedy = inbox
engine-run-not-denied = no has denegado { $host }
engine-run-not-denied-hint = `sereno grants` enumera los hosts denegados
    .app = la Bandeja muestra lo que has permitido y denegado
    .remedy = inbox
engine-run-no-work = la funcionalidad { $id } aún no tiene trabajo
engine-run-prepare-checkout = preparar { $path }
engine-run-not-taken-over = no has tomado el control de la funcionalidad { $id }
engine-run-fix-baseline = arréglalo y haz commit, o encarga que se arregle primero con `sereno run --mend`
    .app = arréglalo y haz commit, o que lo arregle antes un agente
engine-run-feature-left-out = Sereno no pudo seguir con la funcionalidad { $id }: { $cause }
engine-run-feature-failed = Sereno no pudo seguir con ella: { $cause }
engine-run-night-did-not-start = La ejecución de esta noche no empezó
engine-run-git-locked = Git está bloqueado por { $path }. Si no hay ningún git en marcha, borra ese archivo
engine-run-machine-problem = Hay un problema con el repositorio o con el equipo: { $cause }
engine-run-work-branch-checked-out = tienes activa la rama de Sereno { $branch }, y una ejecución cambiaría tus archivos
engine-run-work-branch-checked-out-hint = vuelve con `git switch { $base }`
    .app = vuelve a la rama { $base } en tu editor o cliente de git
    .remedy = try-again
engine-run-gate-not-approved =
    aún no has aprobado { $gate ->
        [plan] el plan
       *[other] la especificación
    }
engine-run-gate-not-approved-hint = léelo con `sereno show { $gate_name }`, y luego `sereno approve { $gate_name }`
    .app = antes hay que leer y aprobar ese documento
    .remedy = board
engine-run-no-run = no hay ninguna ejecución en marcha
engine-run-keeps-blocking = se bloquearon { $blocked } funcionalidades seguidas
engine-run-keeps-blocking-hint = busca una causa común con `sereno log ID`; `sereno run` sigue con las demás
    .app = ábrelas en el tablero y busca una causa común; la próxima ejecución sigue con las demás
    .remedy = board
engine-run-baseline-fails = el proyecto falla antes de cambiar nada, así que no se gastó nada

engine-doctor-confined = Los agentes y las comprobaciones están aislados. Los archivos temporales, los sockets, localhost y el proxy funcionan, y tu carpeta personal está oculta
engine-doctor-browser-runs = El navegador muestra una página
engine-doctor-server-answers =
    { $n ->
        [one] `{ $name }` responde, con { $n } herramienta
       *[other] `{ $name }` responde, con { $n } herramientas
    }
engine-doctor-context-size = Ollama da a { $model } un contexto de { $tokens } tokens
engine-doctor-context-too-small = Ollama da a { $model } un contexto de solo { $tokens } tokens, y descarta la tarea en una conversación más larga
engine-doctor-context-unknown = Ollama no dice cuánto contexto tiene { $model }: el modelo no está cargado, u Ollama es antiguo
engine-doctor-context-unknown-hint = ejecuta `ollama run { $model } ""` y vuelve a mirar; los agentes necesitan { $advised } tokens
    .remedy = command
engine-doctor-raise-in-ollama = reinicia Ollama con OLLAMA_CONTEXT_LENGTH={ $advised }, o sube la longitud del contexto en los ajustes de su aplicación
engine-doctor-raise-in-modelfile = el modelo fija su propio tamaño: haz una copia con `ollama create`, desde un Modelfile con `FROM { $model }` y `PARAMETER num_ctx { $advised }`
engine-doctor-choose-larger-model = este modelo admite como mucho { $most }: elige uno que admita { $advised }, y reinicia Ollama con OLLAMA_CONTEXT_LENGTH={ $advised }
engine-doctor-sandbox-waived = Elegiste ejecutar sin sandbox: { $cause }
engine-doctor-port-granted = El puerto { $port } está concedido: los agentes pueden cambiar sus datos, y las funcionalidades se construyen de una en una
engine-doctor-port-granted-hint = no guardes ahí nada que no puedas perder
engine-doctor-keychain-opens = Se abre
engine-doctor-webhooks-locked = No se puede avisar a ningún webhook: { $cause }
engine-doctor-webhooks-locked-hint = desbloquéalo, o da a cada webhook un `address_env`
    .app = desbloquea tu llavero
engine-doctor-keychain-not-needed = Aquí no se puede abrir ninguno, y ningún agente lo necesita
engine-doctor-demo-needs-no-agent = Las respuestas de la demo están grabadas, así que no se llama a ningún agente
engine-doctor-agent-gave-no-answer = { $name } arrancó, y { $what }
engine-doctor-agent-gave-no-answer-hint = lee su salida; el modelo debe poder llamar a herramientas
engine-doctor-agent-answers = { $name } responde
    .app = `{ $name }` respondió a una petición de prueba
engine-doctor-no-result = no entregó ningún resultado
engine-doctor-no-budget = no tenía presupuesto
engine-doctor-agent-must-wait = { $name } tiene que esperar: { $cause }
engine-doctor-agent-must-wait-hint = una ejecución espera lo que haga falta
engine-doctor-agent-failed = { $name }: { $cause }
engine-doctor-nothing-approved = No se probaron la instalación ni las comprobaciones del proyecto, porque aún no has aprobado ningún comando
engine-doctor-nothing-approved-hint = aprueba un plan y vuelve a comprobar
    .remedy = board
engine-doctor-awaits-skeleton = La instalación y las comprobaciones del proyecto se prueban cuando la primera funcionalidad haya creado el proyecto
engine-doctor-setup-works = `{ $command }` funciona
engine-doctor-no-checks = No hay ninguna, así que solo se ejecuta la comprobación de cada funcionalidad
engine-doctor-no-checks-hint = define `verify` en sereno.toml
    .app = añade una comprobación del proyecto a los comandos del plan, y aprueba el plan
    .remedy = edit-plan
engine-doctor-checks-passed =
    { $n ->
        [one] { $n } comprobación superada
       *[other] { $n } comprobaciones superadas
    }
engine-doctor-free-space = Quedan { $gigabytes } GB libres
engine-doctor-free-some-space = libera espacio: cada trabajo tiene dos copias con sus dependencias
engine-doctor-git-is-ready = No hay nada que corregir
engine-doctor-no-identity = A git le falta tu user.name o tu user.email, así que los commits llevarán los de Sereno
engine-doctor-no-identity-hint = ejecuta `git config --global user.name NAME` y `git config --global user.email ADDRESS`
    .app = para que lleven los tuyos, configura tu nombre y tu correo en tu editor o cliente de git
    .remedy = try-again
engine-doctor-behind-upstream =
    { $base } va { $n ->
        [one] { $n } commit
       *[other] { $n } commits
    } por detrás de { $upstream }, así que los agentes construirán sobre código antiguo
engine-doctor-behind-upstream-hint = ejecuta `git pull` en { $base }
    .app = para partir de los commits más recientes, haz pull de { $base } en tu editor o cliente de git
    .remedy = try-again
engine-doctor-empty-submodules = Estos submódulos no están inicializados, así que están vacíos para los agentes y las comprobaciones: { $paths }
engine-doctor-empty-submodules-hint = ejecuta `git submodule update --init --recursive`
    .app = si el proyecto los necesita, inicialízalos en tu editor o cliente de git
    .remedy = try-again
engine-doctor-nothing-uncommitted = No hay ninguno
engine-doctor-uncommitted = Los agentes no verán { $files }
engine-doctor-uncommitted-hint = haz commit de los que necesiten
    .remedy = try-again
engine-doctor-on-battery = Con batería, al { $percent }%, y cerrar la tapa puede suspender el equipo
engine-doctor-on-battery-hint = enchúfalo y deja la tapa abierta
engine-doctor-plugged-in = Enchufado, pero cerrar la tapa puede suspender el equipo
engine-doctor-plugged-in-hint = deja la tapa abierta
engine-doctor-turn-sleep-off = desactiva la suspensión automática esta noche
engine-doctor-may-sleep = El equipo puede suspenderse durante la ejecución, y mientras tanto no se construye nada ({ $cause })
engine-doctor-kept-awake = El equipo se mantendrá despierto
engine-doctor-before-any-change = antes de cualquier cambio

engine-limits-stops-before-start = la hora de parar no es posterior a la de inicio
engine-limits-no-budget = el presupuesto debe ser mayor que cero
engine-limits-zero-count = los trabajos y las funcionalidades empiezan en 1

engine-recovery-planner-interrupted = se interrumpió al planificador
engine-recovery-planner-interrupted-hint = arráncalo de nuevo con `sereno redraft`
    .app = inténtalo de nuevo
    .remedy = try-again
engine-recovery-was-paused = estaba en pausa cuando el proceso en segundo plano terminó
engine-recovery-was-paused-hint = continúa con `sereno run`
    .app = continúa cuando quieras

engine-run-no-start = el proyecto no tiene un comando `start`
engine-run-no-start-hint = añade uno a los comandos del plan o a sereno.toml, como start = "npm run dev"
    .app = añade un comando de Arranque a los comandos del plan, como npm run dev
    .remedy = edit-plan
engine-run-run-is-closing = la ejecución está a punto de terminar
engine-run-run-is-closing-hint = vuelve a intentarlo cuando haya terminado
    .remedy = try-again

engine-qa-no-time = Antes llegó la hora de parada de la ejecución.
engine-qa-no-money = Se agotó el presupuesto.
engine-qa-setup-failed = No se pudo instalar el producto: { $run }.
engine-qa-at-limit = El agente se detuvo en un límite: { $what }
engine-qa-unusable = La respuesta del agente no traía ningún recorrido con `name` y `works`.
engine-qa-partly-unusable = Omitidos por faltarles `name` o `works`: { $count } de los recorridos del agente. Su sesión los muestra, y puede que hayan fallado.
engine-unpriced-model = No se conoce el precio de { $model }, así que los presupuestos en dólares no lo limitan. La ejecución se detiene a los { $tokens } tokens de modelos sin precio.
engine-unpriced-model-hint = dale un precio en los Ajustes de la aplicación o con `sereno price set`
    .app = dale un precio en Ajustes
    .remedy = settings-prices
engine-unpriced-agent = { $agent } no ha informado de ningún coste en dólares, así que los presupuestos en dólares no lo limitan. Los tokens de los que informa cuentan para el tope de { $tokens } de la ejecución.
engine-unpriced-agent-hint = comprueba el precio de su modelo en los Ajustes de la aplicación o con `sereno price list`
    .app = comprueba el precio de su modelo en Ajustes
    .remedy = settings-prices
