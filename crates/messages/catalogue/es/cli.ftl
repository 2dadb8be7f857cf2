cli-error-no-plan = { $name } no tiene plan
cli-error-no-plan-hint = empieza uno con `sereno new FILE`
cli-error-no-feature = la funcionalidad { $id } no está en el plan
cli-error-no-feature-hint = `sereno status` enumera las funcionalidades
cli-error-project-gone = el proceso en segundo plano ya no tiene este proyecto
cli-error-not-utf8 = la ruta { $path } no es UTF-8
cli-error-not-utf8-hint = cámbiale el nombre
cli-error-needs-terminal = esto necesita un terminal, y stdin no lo es
cli-error-needs-terminal-hint = ejecútalo en un terminal, o usa la aplicación
cli-error-already-served = un proceso en segundo plano ya atiende { $folder }
cli-error-already-served-hint = termínalo antes con `sereno shutdown`
cli-error-no-such-question = no existe la pregunta { $number }: la especificación tiene { $open } { $open ->
        [one] pregunta abierta
       *[other] preguntas abiertas
    }
cli-error-no-such-question-hint = `sereno clarify` las enumera
cli-error-demo-unfinished = la demo se detuvo con trabajo pendiente
cli-error-demo-unfinished-hint = ejecuta `sereno status` en { $folder }
cli-error-not-rejected = no se rechazó nada
cli-error-not-forgotten = no se olvidó nada
cli-error-login-unfinished = el inicio de sesión de { $name } no terminó
cli-error-login-unfinished-hint = inténtalo de nuevo; si no pudo acceder a un host, añádelo a `hosts` del agente en config.toml
cli-error-secret-empty = la { $what } está vacía
cli-error-secret-empty-hint = escríbela cuando se pida, o pásala por stdin

cli-error = error: { $failure }
cli-warning = aviso: { $text }
cli-yes-or-no = {"["}s/N]
cli-next = Siguiente: { $command }
cli-date-format = %-d/%-m %H:%M
cli-countdown = { $time } (en { $left })

cli-value-span = indica una duración con su unidad, como 6h, 90m o 1h30m
cli-value-time-of-day = indica una hora en formato de 24 horas, como 07:00 o 23:30
cli-value-dollars = indica una cantidad de dólares mayor que cero, como 20 o 7.50
cli-value-minutes = indica minutos enteros, como 45m o 6h; config.toml también admite segundos
cli-value-comment = indica un archivo, una línea y un texto, como "src/app.js:12: Comprueba si es null"
cli-value-answer = indica el número de una pregunta y tu respuesta, como 2=Sí

cli-doing-write-output = escribir la salida
cli-doing-ask = preguntar
cli-doing-find-program = encontrar el programa `sereno`
cli-doing-resolve = resolver { $path }
cli-doing-find-next = hallar las próximas { $time }
cli-doing-follow-size = seguir el tamaño del terminal
cli-doing-set-up-terminal = preparar el terminal
cli-doing-start-shell = iniciar tu shell
cli-doing-leave-session = salir de la sesión del terminal
cli-doing-open-log = abrir el registro del proceso en segundo plano
cli-doing-read-secret = leer la { $what }

cli-secret-key = clave
cli-secret-token = clave del bot
cli-secret-address = dirección

cli-input-document = un PRD o un plan
cli-input-bugs = los errores
cli-input-prompt = el prompt

cli-label-does = hace
cli-label-covers = cubre
cli-label-needs = necesita
cli-label-check = check
cli-label-must = debe
cli-label-may-fake = simula
cli-label-works = funciona
cli-label-simulated = simulado
cli-label-missing = falta
cli-label-command = comando
cli-label-input = entrada
cli-label-expect = espera
cli-label-discovery = notas sobre el repositorio

cli-plan-type-input = Escribe o pega { $what } y pulsa Ctrl-D.
cli-plan-input-too-large = { $name } contiene más de { $mib } MiB
cli-plan-input-not-text = { $name } no es texto
cli-plan-give-text = da { $what } como texto UTF-8
cli-plan-reader-stopped = el lector se detuvo en: { $at }
cli-plan-included = Con él vienen: { $files }
cli-plan-not-included = Queda fuera: { $file }
cli-plan-is-prd = Un PRD de { $words } { $words ->
        [one] palabra
       *[other] palabras
    }: { $title }
cli-plan-is-plan = Un plan de { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    }
cli-plan-enter-project = Ejecuta los comandos de Sereno en el proyecto: cd { $folder }
cli-plan-left-behind = aviso: el plan nuevo empieza sin { $ids }, que no has aceptado. `git merge { $branch }` incorpora ese trabajo.
cli-plan-no-open-question = La especificación no tiene preguntas abiertas.
cli-plan-approved =
    Has aprobado { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    }, para construir en { $branch }.
    Siguiente: sereno run
cli-plan-not-shown = aún no se ha mostrado este documento: { $gate }
cli-plan-show-first = léelo con `sereno show { $gate }` y aprueba de nuevo
cli-plan-drafting = El planificador está escribiendo: { $gate }.
cli-plan-change-or-approve =
    Para hacer cambios, edita { $file }
    y vuelve a leerlo con `sereno show { $gate }`, o pídeselo al planificador: sereno redraft --note TEXT
    Siguiente: sereno approve { $gate }
cli-plan-unwritten = no hay { $document } que mostrar
cli-plan-tasks-have-none = las tareas, las correcciones y los bucles no tienen; empieza un plan con `sereno new FILE`
cli-plan-was-imported = este plan se importó como lista; míralo con `sereno show plan`
cli-plan-planner-at-work = el planificador está trabajando; `sereno status` muestra cuándo termina
cli-plan-after-spec = se escribe después de `sereno approve spec`
cli-plan-redraft = haz que se escriba con `sereno redraft`
cli-plan-spec-marks = Mira estas líneas de la especificación
cli-plan-prd-marks = La especificación no cubre estas líneas del PRD
cli-plan-examples-wanted = Ayudarían ejemplos reales (`sereno example add`)
cli-plan-see-discovery = Lo que el planificador encontró y propone para el repositorio: sereno show discovery
cli-plan-line = línea { $line }
cli-plan-lines = líneas { $first }-{ $last }
cli-plan-open-questions = Preguntas abiertas
cli-plan-suggested = sugerencia: { $answer }
cli-plan-how-to-answer = Responde con `sereno clarify --answer N=TEXT`, o toma todas las sugerencias con `sereno clarify --suggested`.
cli-plan-changed-since = Cambios desde tu aprobación
cli-plan-affects = El cambio afecta a { $ids }.
cli-plan-read-web = El planificador tuvo permiso para leer la web.
cli-plan-did-not-read-web = El planificador no leyó la web.
cli-plan-findings = Hallazgos
cli-plan-proposed-as = Propuesta para { $file }
cli-plan-heading = { $title }: { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    }, en { $branch } a partir de { $base }
cli-plan-no-red = { $kind }: no empieza por una prueba que falle
cli-plan-uncovered = Ninguna funcionalidad cubre { $requirements }.
cli-plan-oversized = { $tag } parece demasiado grande para una sesión: sereno split { $id }
cli-plan-worth-a-look = Merece un vistazo
cli-plan-problem = hay que corregir antes de aprobar: { $problem }
cli-plan-whole-project = Para todo el proyecto
cli-plan-begun-in = Es para { $folder }: cada comprobación se ejecuta allí.
cli-plan-in-package = En { $folder }
cli-plan-outside-sandbox = Fuera del sandbox, con todos tus permisos
cli-plan-earlier-checks = Comprobaciones de planes anteriores, que deben seguir pasando
cli-plan-minutes = { $n } { $n ->
        [one] minuto
       *[other] minutos
    }
cli-plan-hours = { $hours } horas
cli-plan-forecast-guess = { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } por construir en aproximadamente { $time }: es una suposición, hasta que se construya una.
cli-plan-forecast = { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } por construir en aproximadamente { $time }: según { $basis } { $basis ->
        [one] funcionalidad construida
       *[other] funcionalidades construidas
    }.
cli-plan-nothing-to-validate = No hay nada que validar antes de aprobar una especificación o un plan.
cli-plan-target-unmeasured = Objetivo: { $name }: no se mide hasta construir todas las funcionalidades
cli-plan-target-met = Objetivo: { $name }: cumplido, con { $figure }
cli-plan-target-missed = Objetivo: { $name }: incumplido, con { $figure }
cli-plan-met = Cumplidos: { $met } de { $all }. `sereno log ID` muestra las evidencias de una funcionalidad.
cli-plan-added-for = Se añadió { $ids } para { $requirement }.
cli-plan-no-examples = No hay ejemplos. `sereno example add --help` muestra cómo añadir uno.
cli-plan-example-not-run = Ejemplo { $id } de { $requirement }: aún sin ejecutar
cli-plan-example-passed = Ejemplo { $id } de { $requirement }: pasa
cli-plan-example-failed = Ejemplo { $id } de { $requirement }: FALLA

cli-task-splitting-bugs = El planificador está separando los errores.
cli-task-unconfirmed = No se ha ejecutado nada. Para confirmar, repite el comando con --unattended.
cli-task-built-on = Se construye en { $branch }, para { $base }.
cli-task-joins-run = Se suma a la ejecución en curso, que conserva sus límites.
cli-task-loop = Un bucle de { $n } { $n ->
        [one] iteración
       *[other] iteraciones
    } como máximo
cli-task-changes = { $n } { $n ->
        [one] cambio
       *[other] cambios
    } por construir
cli-task-confirm = ¿Seguir adelante y ejecutar estos comandos?
cli-task-iterations = El bucle hizo { $n } { $n ->
        [one] iteración
       *[other] iteraciones
    }.
cli-task-promise-given = El bucle hizo { $n } { $n ->
        [one] iteración
       *[other] iteraciones
    }, y el agente dijo que había terminado, con las comprobaciones pasando.
cli-task-promise-not-given = El bucle hizo { $n } { $n ->
        [one] iteración
       *[other] iteraciones
    }, y el agente no llegó a decir que había terminado con las comprobaciones pasando.
cli-task-repeat = El mismo comando continúa desde aquí.

cli-demo-intro =
    Solo las respuestas del modelo están grabadas, con dos errores preparados.
    Git, el sandbox, las pruebas y las comprobaciones se ejecutan de verdad.
cli-demo-approves = Aquí leerías el documento y ejecutarías `sereno approve { $gate }`. La demo lo hace por ti.
cli-demo-work-is-on = El trabajo está en { $branch }; { $base } solo cambia cuando aceptas.
cli-demo-journeys = lo que un agente hizo con el producto terminado, y lo que vio
cli-demo-survivors = los fallos introducidos a propósito que ninguna prueba detectó
cli-demo-log = lo que se ejecutó y se vio, incluidos los intentos fallidos
cli-demo-diff = el cambio
cli-demo-accept = lleva todas las funcionalidades a tu rama

cli-status-no-plan =
    { $name } no tiene plan.
    Siguiente: sereno new FILE
cli-status-heading = { $title }, en { $branch } a partir de { $base }
cli-status-estimate-guess = { $n ->
        [one] Queda
       *[other] Quedan
    } { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    }: aproximadamente { $time } de trabajo, una suposición hasta que se construya una.
cli-status-estimate = { $n ->
        [one] Queda
       *[other] Quedan
    } { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    }: aproximadamente { $time } de trabajo ({ $cost }), según { $basis } { $basis ->
        [one] funcionalidad construida
       *[other] funcionalidades construidas
    } aquí.
cli-status-next-night = Mientras quede trabajo, la próxima noche empieza: { $when }.
cli-status-writing-tests = escribiendo pruebas
cli-status-seeing-tests-fail = viendo fallar las pruebas
cli-status-building = construyendo
cli-status-checking = comprobando
cli-status-in-review = en revisión
cli-status-landing = haciendo commit
cli-status-in-progress = en curso
cli-status-waits-for = pendiente, espera a { $ids }
cli-status-blocked = bloqueada: { $reason }
cli-status-completed-earlier = terminada antes de este plan
cli-status-completed = terminada como { $commit }, { $proof }
cli-status-accepted = aceptada como { $commit }, { $proof }
cli-status-proven = demostrada
cli-status-not-proven = sin demostrar
cli-status-run-paused = La ejecución está en pausa
cli-status-run-waits = Esperando hasta { $until }: { $reason }
cli-status-running = En marcha desde { $since }, hasta { $until }
cli-status-landed = La ejecución { $run } construyó { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } ({ $cost }).
cli-status-landed-unconfined = La ejecución { $run } construyó { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } ({ $cost }, sin sandbox).

cli-step-answer = mira { $n } { $n ->
        [one] pregunta abierta
       *[other] preguntas abiertas
    }
cli-step-show-later = cuando el planificador termine de escribir
cli-step-redraft = haz que el planificador lo intente de nuevo
cli-step-show = para leerlo
cli-step-approve = para dar tu aprobación
cli-step-decide = o `sereno retry { $id }` para que lo intente de nuevo
cli-step-hand-back = haz que se compruebe tu trabajo
cli-step-retry = `sereno log { $id }` muestra por qué está bloqueada
cli-step-release = construye sobre su trabajo simulado, o recházala
cli-step-report = luego `sereno diff ID` y `sereno log ID` para ver más
cli-step-accept = lleva { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } a { $base }
cli-step-run = construye lo que queda

cli-run-resuming = Se reanuda la ejecución en curso.
cli-run-resuming-as-it-was = Se reanuda la ejecución en curso, que conserva sus límites.
cli-run-joining = Te unes a la ejecución en curso.
cli-run-joining-as-it-is = Te unes a la ejecución en curso, que conserva sus límites.
cli-run-ctrl-c = Ctrl-C la deja en marcha; `sereno stop` la detiene.
cli-run-limits = Ejecución { $run }: { $whole }; { $each }.
cli-run-jobs-until = { $jobs } { $jobs ->
        [one] trabajo
       *[other] trabajos
    }, hasta { $until } o { $budget }
cli-run-at-most = { $n } { $n ->
        [one] funcionalidad
       *[other] funcionalidades
    } como máximo
cli-run-each-feature = { $budget } y { $n } { $n ->
        [one] intento
       *[other] intentos
    } por funcionalidad
cli-run-unconfined = SIN SANDBOX
cli-run-guided = Esta primera ejecución se detiene tras una funcionalidad para que la veas; --unattended lo evita.
cli-run-billing = Agente { $agent }. Facturación: { $billing }. { $cap }
cli-run-spent-this-month = Todos los proyectos han gastado { $spent } de los { $cap } de este mes. Los costes desconocidos no se cuentan.
cli-run-port-granted = El puerto { $port } está concedido: los agentes pueden cambiar los datos de ese servicio, y solo hay un trabajo a la vez.
cli-run-waiting-until = esperando hasta { $until }: { $reason }
cli-run-project-commands = ejecutando los comandos del proyecto
cli-run-stage-again = { $stage }, intento { $attempt }
cli-run-tally = { $built }/{ $all } construidas | { $cost } de { $budget } | para en { $left }
cli-run-waiting-for = esperando { $left }: { $reason }
cli-run-tool-failed = falló: { $summary }
cli-run-note = nota: { $text }
cli-run-paused = En pausa. `sereno run` la reanuda.
cli-run-stopped = Detenida. El trabajo hecho se conserva.
cli-run-stopped-nightly = Detenida. El trabajo hecho se conserva. No quedan noches programadas.
cli-run-retried = { $tag } tiene intentos nuevos.
cli-run-skipped = Se omitió { $tag }. Su trabajo se conserva para `sereno retry { $id }`.
cli-run-told-now = { $tag } continúa desde el trabajo hecho, con tu mensaje.
cli-run-told-later = { $tag } guarda tu mensaje para su próximo agente.
cli-run-released = Las funcionalidades que necesitan { $tag } pueden seguir.
cli-run-cleared = Ya nada de { $tag } cuenta como simulado o ausente.

cli-question-none-open = No hay preguntas abiertas.
cli-question-asks = { $tag } pregunta: { $question }
cli-question-suggests = Sugiere: { $answer }
cli-question-decided = Todos los agentes posteriores recibirán tu respuesta.
cli-question-run-goes-on = La ejecución continúa.
cli-question-from-feature = Pregunta { $id } de { $tag }: { $why }
cli-question-from-setup = Pregunta { $id } de la instalación del proyecto: { $why }
cli-question-expires = sin respuesta se deniega: { $at }
cli-question-reach = acceder a { $host }
cli-question-call = llamar a { $tool } de { $server } con { $input }
cli-question-read = leer { $path }
cli-question-run = ejecutar { $command }
cli-question-edit =
    editar { $paths }
    { $diff }
cli-question-allowed-once = Permitido una vez.
cli-question-allowed-for-project = Permitido en este proyecto. `sereno grants` enumera lo permitido.
cli-question-denied = Denegado.
cli-question-revoked = Se revocó el permiso { $grant }.
cli-question-no-grants = No hay nada concedido.
cli-question-denied-host = Denegaste { $host }. Para retirarlo: sereno grants --ask-again { $host }
cli-question-asks-again = Se te preguntará cuando algo vuelva a intentar acceder a { $host }.

cli-review-no-change = { $tag } no ha cambiado ningún archivo.
cli-review-binary = { $path }: binario, no se muestra
cli-review-too-large = { $path }: +{ $added } -{ $removed }, demasiado grande para mostrarlo
cli-review-nothing-new = No hay nada nuevo que aceptar.
cli-review-accepted = Has aceptado { $ids } en { $base }.
cli-review-displaced = Fuera de la rama de Sereno hasta una ejecución posterior: { $ids }.
cli-review-would-remove = Esto quitaría { $ids } de { $branch }.
cli-review-would-displace = También saldría { $ids }, para comprobarse de nuevo cuando vuelva.
cli-review-go-on = ¿Continuar?
cli-review-removed-during-run = Has quitado { $ids } de { $branch }. La ejecución continúa desde aquí.
cli-review-removed = Has quitado { $ids } de { $branch }. `sereno run` continúa desde aquí; `sereno undo` lo deshace.
cli-review-put-back = Has devuelto { $ids } a { $branch }.
cli-review-pushed = Se envió { $branch } a { $remote }.
cli-review-no-pull-request = `gh` no abrió ninguna pull request. Ábrela tú, con `sereno report` como texto.
cli-review-wrote = Se escribió { $path }
cli-review-unconfined-shell = Este shell está fuera del sandbox, y lo que cambies aquí no se entrega. Sal con `exit`.
cli-review-taken-over = { $tag } es tuya. Edita sus archivos, no hagas commit, y luego: sereno hand-back { $id }
cli-review-handed-back = Has entregado { $tag }. `sereno run` la comprueba y la revisa.
cli-review-before-building = Antes de construir
cli-review-attempt = Intento { $n }
cli-review-how-to-clear = Cuando ese trabajo sea real, retira esto con `sereno clear { $id }`.
cli-review-implementer-report = Lo que dice el implementador
cli-review-withdrawn = (retirado) { $text }
cli-review-tree = versión del código { $id }
cli-review-timed-out = terminado al agotar su tiempo
cli-review-exit = código { $status }
cli-review-counts = pasan: { $passed }, fallan: { $failed }, omitidas: { $skipped }
cli-review-output-cut = (--output muestra lo anterior)

cli-forget-gone = { $root } (su repositorio ya no está ahí)
cli-forget-goes-and-stays =
    Se va
    {"  "}El registro de Sereno: el avance del plan, las evidencias, las transcripciones, el horario y lo que permitiste
    {"  "}Sus cachés de paquetes, sus sesiones del navegador y los worktrees cuyo contenido está en git

    Se queda
    {"  "}El repositorio con todas sus ramas y referencias, y config.toml
cli-forget-unaccepted = { $ids }, sin aceptar: `git merge { $branch }` incorpora ese trabajo
cli-forget-kept-in = Borradores, pruebas ocultas, tus copias de trabajo y el trabajo sin guardar, en { $folder }
cli-forget-spending = El gasto de este mes, { $spent }, que cuenta para el presupuesto mensual
cli-forget-confirm = ¿Olvidarlo?
cli-forget-done = Está olvidado.

cli-setup-found-cli = { $name }: { $title }, en { $program }
cli-setup-found-server = { $name }: { $title }, con { $models }
cli-setup-none-found = No se encontró ninguna CLI de agente ni servidor de modelos local.
cli-setup-signed-in = { $name } tiene la sesión iniciada.
cli-setup-agent =

    {"    "}roles  { $roles }
    {"    "}{ $access }
    {"    "}cobra  { $billing }
    {"    "}tope   { $cap }
cli-setup-no-roles = ninguno
cli-setup-login-missing = sesión falta; iníciala con `sereno agent login { $name }`
cli-setup-own-login = sesión la suya propia
cli-setup-key-not-needed = clave  no hace falta
cli-setup-key-missing = clave  falta; guárdala con `sereno key set { $name }`
cli-setup-key-in-keychain = clave  en el llavero
cli-setup-key-in-environment = clave  del entorno
cli-setup-key-from-command = clave  de su `key_command`
cli-setup-key-in-memory = clave  en memoria, hasta que el proceso en segundo plano termine
cli-setup-settings-file = Los ajustes están en { $file }
cli-setup-secret-prompt = La { $what } de { $name } (no se muestra):
cli-setup-secret-not-text = stdin no es un texto de { $kib } KiB como máximo
cli-setup-key-removed = Ya no hay clave guardada para { $name }.
cli-setup-key-held = La clave de { $name } está en memoria hasta que el proceso en segundo plano termine, 10 minutos después de su última ejecución o cliente.
cli-setup-key-stored = La clave de { $name } está en el llavero.
cli-setup-browser-sign-in = Inicia sesión en los sitios que necesitan los agentes y cierra el navegador.
cli-setup-browser-signed-in = Los agentes de este proyecto reciben esas sesiones, para los hosts que has permitido.
cli-setup-browser-on = Los agentes tienen navegador.
cli-setup-browser-off = Los agentes no tienen navegador.
cli-setup-sandbox-works = El sandbox funciona aquí.
cli-setup-no-sandbox = Aquí no hay sandbox disponible: { $why }
cli-setup-sandbox-waived =
    Has elegido prescindir de él donde no lo haya: los agentes y las comprobaciones tienen entonces todos tus permisos.
    `sereno sandbox --require` lo revierte.
cli-setup-sandbox-required = No empieza ninguna ejecución hasta corregirlo, o hasta que elijas `sereno sandbox --go-without`.
cli-setup-per-run = { $budget } por ejecución
cli-setup-per-feature = { $limit } por funcionalidad
cli-setup-per-month = { $budget } para todos los proyectos, de los que van gastados { $spent }, sin contar los costes desconocidos
cli-setup-per-session = { $turns } por sesión
cli-setup-stall = { $span } sin cambiar ningún archivo
cli-setup-webhook-added = La dirección de { $name } está en el llavero.
cli-setup-webhook-removed = Se eliminó { $name }.
cli-setup-webhook-tested = { $name } recibió un mensaje.
cli-setup-no-webhooks = No hay ningún webhook configurado.

cli-doctor-trying = Probando los agentes y los comandos del proyecto en un worktree. Cada agente recibe una petición pequeña.
cli-doctor-fix = solución: { $fix }
cli-doctor-not-signed-in = { $agent } no tiene la sesión iniciada
cli-doctor-sign-in = `sereno agent list` dice cómo iniciar sesión
cli-doctor-no-key = { $agent } no tiene clave
cli-doctor-store-key = guárdala con `sereno key set { $name }`
cli-doctor-not-tried = { $agent } no se probó
cli-doctor-run-in-repository = ejecuta `sereno doctor` dentro de un repositorio

cli-try-starting = Iniciando el producto en el sandbox, en { $folder }. Ctrl-C lo detiene.
cli-try-address = Abre { $address }
cli-try-left-running = El producto sigue en marcha en el sandbox. `sereno try --stop` lo detiene.
cli-try-no-port = El producto aún no ha abierto ningún puerto. Sigue en marcha en el sandbox, y `sereno try --stop` lo detiene.
cli-try-ended = El producto terminó con { $code }.
cli-try-stopped = Ya no hay ningún producto en marcha.

cli-qa-on = Las ejecuciones hacen que un agente use el producto tras cada hito y al terminar.
cli-qa-off = Las ejecuciones ya no hacen que un agente use el producto. `sereno qa` lo sigue haciendo.
cli-qa-joining = La ejecución en curso usará el producto en cuanto tenga un trabajo libre.
cli-qa-working = Un agente está usando el producto
cli-qa-ended = Recorridos: { $working } funcionan, { $failing } fallan
cli-qa-kept-back = Para que a un agente le queden tiempo y dinero para usar el producto, la construcción para a las { $until } y en { $usd }.
cli-qa-no-journey = El último intento de usar el producto se quedó corto. { $why }
cli-qa-none-yet = Ningún agente ha usado aún el producto. `sereno qa` hace que uno lo use.
cli-qa-outdated = La rama ha cambiado desde estos recorridos.
cli-qa-saw = Se vio: { $saw }
cli-qa-screenshots = Capturas, que la aplicación muestra: { $names }
cli-value-rate = da dólares por millón de tokens, como 3 o 0.25
cli-value-price = da de dos a cuatro cantidades separadas por espacios, como 3 15 o 3 15 0.3 3.75
cli-value-tokens = da un número entero de tokens mayor que cero, como 5000000
cli-setup-no-agents = No hay ningún agente configurado.
cli-setup-tokens-per-run = { $tokens } por ejecución, para modelos sin precio
cli-price-unused = ningún agente lo usa
cli-price-rates = { $rates }, por millón de tokens
cli-price-token-cap = Una ejecución puede usar { $tokens } tokens de modelos sin precio.
cli-price-unpriced = No se conoce el precio de { $model }, así que un presupuesto en dólares no puede limitarlo.
cli-price-ask-price = Dólares por millón de tokens, como ENTRADA SALIDA [LECTURA_DE_CACHÉ [ESCRITURA_DE_CACHÉ]], o Intro para poner un tope de tokens:
cli-price-ask-cap = Tokens que cada ejecución puede usar de modelos sin precio [{ $tokens }]:
cli-setup-default-effort = Cada rol tiene su esfuerzo predeterminado.
cli-plan-spec-legend = RF-1 y similares numeran los requisitos (RNF: los no funcionales). «(PRD 4-6)» indica las líneas de tu PRD de las que sale un pasaje.
cli-review-failed-as-it-had-to = código { $status }, porque debía fallar
