report-heading-failed-examples = Tus ejemplos que fallan
report-heading-needs-you = Te necesita
report-heading-built = Lo que ya funciona
report-heading-not-proven = Simulado, ausente o demostrado en parte
report-heading-worth-reading = Merece un vistazo
report-heading-left-out = Archivos que se quedan en la rama de Sereno
report-heading-unmet = Requisitos sin cumplir
report-heading-requirements = Requisitos
report-heading-targets = Objetivos
report-heading-still-to-build = Por construir
report-heading-waits = Esperas
report-heading-runs = Ejecuciones
report-heading-features = Funcionalidades
report-heading-cost-by-role = Coste por rol
report-heading-interventions = Dónde interviniste
report-columns-runs = Ejecución | Inicio | Duración | Espera | Funcionalidades | Coste | Final
report-columns-features = Funcionalidad | Resultado | Trabajo | Intentos fallidos | Qué falló | Coste
report-columns-roles = Rol | Sesiones | Coste
report-proven = demostrada
report-not-proven = sin demostrar ({ $why })
report-with-tests = { $result }, { $n } { $n ->
        [one] prueba
       *[other] pruebas
    }
report-no-red-needed = ninguna prueba tuvo que fallar antes
report-proof-lacking = falta una parte de la demostración
report-tally = { $built } { $built ->
        [one] funcionalidad construida
       *[other] funcionalidades construidas
    }, { $proven } { $proven ->
        [one] demostrada
       *[other] demostradas
    }
report-with-blocked = { $tally }, { $n } { $n ->
        [one] bloqueada
       *[other] bloqueadas
    }
report-run-title = { $plan }: ejecución { $run }
report-run-summary = { $state }. { $tally }. Inicio: { $started }, { $took }, { $cost }. El trabajo está en `{ $branch }`.
report-no-sandbox = Se ejecutó sin sandbox.
report-failed-example = Ejemplo { $id } de { $requirement }: { $command } debería dar: { $expect }
report-question = Pregunta { $id }: ¿puede un agente { $permissions }? Responde con `sereno answer`.
    .app = Pregunta { $id }: ¿puede un agente { $permissions }? Responde en la Bandeja.
report-reach-host = acceder a { $host }
report-take-action = realizar una acción
report-awaits-answer = { $feature } está bloqueada hasta que respondas con `sereno answer --feature`. { $question }
    .app = { $feature } está bloqueada hasta que respondas en la Bandeja. { $question }
report-suggestion = Sugiere: { $answer }
report-blocked = { $feature } está bloqueada. { $reason }
report-holds-dependants = { $feature } está simulada en parte, así que las que la necesitan esperan. Acéptala, devuélvela o deja que sigan.
report-setup-on-trial = El agente de la primera funcionalidad propuso otro comando de setup, que se ha usado dentro del sandbox: { $command }. No se puede aceptar nada hasta que apruebes el plan, con ese comando o con otro.
report-attempts = { $n } { $n ->
        [one] intento
       *[other] intentos
    }
report-note = { $feature }, nota de un revisor: { $note }
report-note-on-file = { $feature }, nota de un revisor sobre { $file }: { $note }
report-left-out = { $files }: { $why } Las comprobaciones se ejecutan sin ello, y queda fuera al aceptar o al subir la rama.
report-refused-by-check = `{ $command }` falla con lo que Sereno escribe ahí.
report-refused-by-ignore-rule = Tus reglas para ignorar archivos excluyen lo que Sereno escribe ahí.
report-after = { $feature }, tras { $dependencies }
report-wait = { $from }, durante { $took }: { $reason }
report-at-commit = #{ $id } en { $commit }
report-target-met = { $name }: cumplido. { $figure }
report-target-missed = { $name }: **incumplido**. { $figure }
report-target-unmeasured = { $name }: aún sin medir
report-plan-title = { $plan }: todo el plan
report-plan-summary = Construidas: { $built } de { $features } { $features ->
        [one] funcionalidad
       *[other] funcionalidades
    }, { $proven } { $proven ->
        [one] demostrada
       *[other] demostradas
    }, en { $runs } { $runs ->
        [one] ejecución
       *[other] ejecuciones
    }: { $cost }, con la planificación.
report-stepped-in = Interviniste { $n ->
        [one] una vez
       *[other] { $n } veces
    }.
report-time-worked = Las funcionalidades que construyó Sereno llevaron { $took } de trabajo, frente a { $planned } previstos a { $each } cada una.
report-notice-titled = { $subject }: { $text }
report-notice-run-finished = la ejecución ha terminado
report-notice-run-failed = la ejecución ha fallado
report-notice-run-stopped = la ejecución se ha detenido
report-notice-warning = la ejecución tiene un aviso
report-notice-landed = #{ $id } está construida
report-notice-blocked = #{ $id } está bloqueada
report-notice-feature-asks = #{ $id } tiene una pregunta
report-notice-question = una pregunta te espera
report-notice-spec-ready = la especificación está lista
report-notice-plan-ready = el plan está listo
report-notice-read-draft = Échale un vistazo, y da tu aprobación o pide un cambio.
report-heading-journeys = Recorridos: un agente usó el producto
report-no-journeys = El último intento de usar el producto se quedó corto. { $why }
report-journeys-outdated = La rama ha cambiado desde estos recorridos.
report-saw = Se vio: { $saw }
report-heading-costs = En qué se gastó el dinero
report-heading-savings = Qué habría ahorrado más
report-columns-costs = { $title } | Coste | Parte | Tokens
report-columns-tokens = { $title } | Tokens | Parte
report-cost-by-role = Rol
report-cost-by-outcome = Gastado en
report-cost-by-kind = Tipo de token
report-cost-not-itemised = sin desglosar
report-cost-dollars = { $usd } ({ $percent } %)
report-cost-tokens = { $tokens } tokens ({ $percent } %)
report-purpose-planning = planificación y prueba de los agentes
report-purpose-first-attempts = primeros intentos
report-purpose-retries = reintentos
report-purpose-blocked = funcionalidades bloqueadas
report-purpose-journeys = recorridos
report-kind-input = entrada
report-kind-cache-read = lecturas de caché
report-kind-cache-write = escrituras de caché
report-kind-output = salida
report-saving-retries = { $amount } se fueron en reintentos de { $features }. Pasar al primer intento lo habría ahorrado; la evidencia de cada funcionalidad dice qué falló.
report-saving-blocked = { $amount } se fueron en trabajo que está bloqueado: { $features }. Menos intentos o un presupuesto menor por funcionalidad lo habrían parado antes.
report-saving-journeys = { $amount } se fueron en recorridos. Desactivarlos lo habría ahorrado, y el producto habría quedado sin probar.
report-saving-cheaper-agent = { $amount } menos, si el rol de { $role } hubiera usado con { $other } los mismos tokens que usó con { $agent }. Es a las tarifas pagadas aquí, y no dice nada del resultado.
report-saving-most-on-output = La mayor parte fue la salida del rol de { $role }, que incluye el razonamiento: { $amount }. Un esfuerzo menor para ese rol la reduce.
report-saving-most-on-cache = La mayor parte fueron las lecturas de caché del rol de { $role }: { $amount }. Crecen con la duración de una sesión, así que unas funcionalidades más pequeñas las reducen.
report-saving-most-on-input = La mayor parte fue la entrada del rol de { $role } que no vino de una caché: { $amount }. La reducen unas instrucciones y salidas de herramientas más cortas, y un proveedor con caché.
report-taken-back = Se construyó en esta ejecución y se retiró después: { $features }.
report-all-accepted = Has aceptado todo lo construido, así que también está en `{ $base }`.
report-begun = { $feature } (empezada; hasta ahora, { $cost })
report-left-the-plan = ya no está en el plan
report-awaits-review = Revisa { $n ->
        [one] la funcionalidad construida
       *[other] las { $n } funcionalidades construidas
    }: nada llega a `{ $base }` hasta que lo aceptes.
report-meaning-of-proven = «Demostrada» significa que el propio Sereno vio fallar las pruebas nuevas de la funcionalidad antes de escribir el código y pasar después en una copia limpia, que las comprobaciones del proyecto y las funcionalidades anteriores siguen pasando, y que un revisor la aprobó.
report-requirement = Requisito { $name }
