domain-marked-in-list = Su lista la marca como bloqueada.
domain-skipped = La saltaste.
domain-taken-over = Has tomado su control. Entrégala para que se compruebe.
domain-agent-asks = El { $role } pregunta: { $question }
domain-ran-out = A sus agentes se les acabaron el tiempo o los turnos { $n ->
        [one] una vez
       *[other] { $n } veces
    }. Divídela.
domain-not-reproduced = No se pudo reproducir. { $why }
domain-no-failing-test = No se consiguió una prueba que fallara. { $why }
domain-tests-in-doubt = Sus pruebas recibieron una segunda opinión { $n ->
        [one] una vez
       *[other] { $n } veces
    } y siguen en duda. { $why }
domain-tester-changed-nothing = El tester no cambió nada en su tiempo.
domain-failed = Falló { $n ->
        [one] una vez
       *[other] { $n } veces
    }. { $why }
domain-no-verdict = El { $role } no dio su veredicto.
domain-redefined = Editaste esta funcionalidad o sus requisitos, así que hay que poner al día sus pruebas.
domain-sent-back = Revisaste este trabajo y lo devolviste.
domain-disputed = El implementador cuestionó las pruebas: { $objection }
domain-stopped-unchanged = La sesión terminó sin cambiar nada: { $limit }.
domain-conflicts = El merge sobre trabajo más reciente dejó conflictos en { $files }.
domain-machine-slept = El equipo se suspendió
domain-outage = La ejecución se interrumpió porque se detuvo el proceso en segundo plano de Sereno
domain-interrupted = La ejecución se interrumpió: { $cause }
domain-paused = Pausaste la ejecución
domain-user-paused = Pausaste la ejecución
domain-user-stopped = Detuviste la ejecución
domain-user-answered = Respondiste a la pregunta { $question }
domain-user-undid = Deshiciste un rechazo o un rebobinado
domain-user-sent-back = Devolviste #{ $id }
domain-user-rewound = Rebobinaste hasta antes de #{ $id }
domain-user-took-over = Tomaste el control de #{ $id }
domain-user-retried = Reintentaste #{ $id }
domain-user-answered-feature = Respondiste a la pregunta de #{ $id }
domain-user-skipped = Saltaste #{ $id }
domain-user-sent-message = Enviaste un mensaje a #{ $id }
domain-user-released = Dejaste seguir a las funcionalidades que necesitan #{ $id }
domain-user-cleared-admissions = Marcaste como hecho el trabajo simulado o pendiente de #{ $id }
domain-gap-uncovered = Ninguna funcionalidad lo cubre.
domain-gap-blocked = #{ $id } está bloqueada. { $reason }
domain-gap-not-built = #{ $id } aún no está construida.
domain-gap-imported = #{ $id } se terminó antes de la importación.
domain-gap-left-behind = #{ $id }, de un plan anterior, no está en tu rama.
domain-gap-check-fails = La comprobación de #{ $id }, de un plan anterior, ya no pasa.
domain-gap-no-evidence = #{ $id } se terminó en un plan anterior, y esta máquina no tiene evidencia de ello.
domain-gap-flagged = #{ $id }, { $flag }: { $text }
domain-no-verification = la funcionalidad { $id } no tiene comprobación
domain-no-verification-hint = dale un comando en `verification`, o haz que el planificador proponga los que faltan con `sereno redraft`
    .app = escribe una, o haz que el planificador proponga las que faltan
domain-removes-built = la funcionalidad { $id } está construida, y la edición la quita
domain-removes-built-hint = déjala en el plan, o recházala antes
domain-id-of-task = el id { $id } es de una tarea o de un arreglo
domain-id-of-task-hint = da otro id a la funcionalidad
domain-number-of-earlier-plan = un plan anterior ya usó el número { $id }, así que el historial de git no los distinguiría
domain-number-of-earlier-plan-hint = numera las funcionalidades de este plan desde { $next }
domain-setup-proposed = el agente que construyó la primera funcionalidad propone `{ $command }` como `setup`
domain-setup-proposed-hint = aprueba el plan para aceptarlo, o cambia antes `setup` en el borrador por lo que quieras

domain-verdict-example-fails = Tu ejemplo { $id } de { $requirement } da otro resultado.
domain-verdict-regressed = Su comprobación pasó al construirla, y ahora falla en la rama.
domain-verdict-outdated = Lo que se le pide se editó después de construirla.
domain-verdict-needs-setup-change = `{ $command }` solo pasa con sus cambios en { $files }.
domain-verdict-kind-has-no-red = No se vio fallar antes ninguna prueba, porque es de tipo { $kind }.
domain-verdict-delivered-earlier = Sus pruebas ya pasaban: la entregó #{ $feature }.
domain-verdict-amended-by-hand = Enmendaste su commit a mano, y la demostración es de la versión anterior. Para demostrar la tuya, toma el relevo y devuélvela.
domain-verdict-evidence-lost = Sus evidencias se perdieron con la base de datos de Sereno. Su commit dice: { $result }.
domain-verdict-no-result = Una parte de su demostración no tiene resultado para esta versión.
domain-verdict-test-amended = Un tester corrigió una prueba protegida después de empezar la construcción.
domain-gap-unmapped = El tester de #{ $id } no dijo qué pruebas cubren los criterios.
domain-gap-untested = Ninguna prueba que pase cubre { $id }: { $text }
domain-gap-left-untested = Ninguna prueba cubre { $id }: { $text } (El tester: { $why })
domain-headline-going = La ejecución está en marcha
domain-headline-not-begun = La ejecución está programada y aún no ha empezado
domain-headline-waiting = La ejecución está en espera
domain-headline-paused = La ejecución está en pausa
domain-headline-closing = La ejecución está terminando
domain-headline-finished = La ejecución ha terminado
domain-headline-work-left = La ejecución ha terminado y { $n ->
        [one] queda 1 funcionalidad
       *[other] quedan { $n } funcionalidades
    } por construir
