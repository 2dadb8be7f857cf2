run-not-blocked = la función { $id } no está bloqueada
run-not-blocked-hint = para reconstruir una función terminada, recházala con una nota
run-taken-over = la función { $id } está en tus manos
run-taken-over-hint = entrégala con `sereno hand-back`
run-holds-nothing = la función { $id } no retiene nada
run-no-admission = la función { $id } no tiene ninguna declaración de trabajo simulado o pendiente
run-empty-note = el mensaje está vacío
run-no-question = la función { $id } no tiene ninguna pregunta abierta
run-no-suggestion = su agente no sugirió ninguna respuesta, así que da una
run-not-approved = la función { $id } aún no está aprobada
run-not-approved-hint = edítala en el plan
run-completed = la función { $id } está terminada
run-completed-hint = devuélvela con `sereno reject`
run-no-task = no hay nada que hacer
run-no-task-hint = conserva al menos un cambio
run-run-is-unsupervised = hay una ejecución en marcha, y no pregunta antes de cada orden
run-run-may-spend-more = hay una ejecución en marcha, y puede gastar { $left } más, por encima de tu presupuesto de { $budget }
run-run-may-last-longer = hay una ejecución en marcha, y puede seguir después de tu hora de parada
run-run-would-not-wait = hay una ejecución en marcha, y no esperaría a tu hora de inicio
run-run-has-other-counts = hay una ejecución en marcha, y no respetaría tu número de funciones o de trabajos
run-join-or-wait = no se ha añadido nada; quita esa opción para unirte a la ejecución, o empieza esto cuando se haya parado
run-question-closed = la pregunta { $question } no está abierta: se respondió o caducó
run-question-closed-hint = `sereno answer` muestra las abiertas
run-asks-for-fewer =
    la pregunta { $question } pide { $n ->
        [one] { $n } permiso
       *[other] { $n } permisos
    }
run-no-grant = no existe el permiso { $grant }
run-no-grant-hint = `sereno grants` los enumera
run-no-work = la función { $id } aún no tiene trabajo
run-prepare-checkout = preparar { $path }
run-not-taken-over = no has asumido la función { $id }
run-fix-baseline = arréglalo y haz commit, o encarga que se arregle primero con `sereno run --mend`
run-feature-left-out = Sereno no pudo seguir con la función { $id }: { $cause }
run-feature-failed = Sereno no pudo seguir con ella: { $cause }
run-night-did-not-start = La ejecución de esta noche no empezó
run-git-locked = Git está bloqueado por { $path }. Si no hay ningún git en marcha, borra ese archivo
run-machine-problem = Hay un problema con el repositorio o con el equipo: { $cause }
run-work-branch-checked-out = tienes activa la rama de trabajo { $branch }, y una ejecución cambiaría tus archivos
run-work-branch-checked-out-hint = vuelve con `git switch { $base }`
run-gate-not-approved =
    aún no has aprobado { $gate ->
        [plan] el plan
       *[other] la especificación
    }
run-gate-not-approved-hint = léelo con `sereno show { $gate_name }`, y luego `sereno approve { $gate_name }`
run-no-run = no hay ninguna ejecución en marcha
run-keeps-blocking = se bloquearon { $blocked } funciones seguidas
run-keeps-blocking-hint = busca una causa común con `sereno log ID`; `sereno run` sigue con las demás
run-baseline-fails = el proyecto falla antes de cambiar nada, así que no se gastó nada
