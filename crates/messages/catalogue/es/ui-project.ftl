ui-project-blocked-count =
    { $n ->
        [one] { $n } bloqueada
       *[other] { $n } bloqueadas
    }
ui-project-built-and-proven =
    { $n ->
        [one] { $n } construida
       *[other] { $n } construidas
    }, { $proven ->
        [one] { $proven } demostrada
       *[other] { $proven } demostradas
    }
ui-project-in-run = Ejecución { $n }: { $tally }
ui-project-claim-earlier = Otra funcionalidad sigue pasando
ui-project-claim-no-test-for-note = Sin prueba para tu nota
ui-project-claim-no-more-tests = No se añadieron pruebas para los huecos
ui-project-claim-failed-before = Las pruebas nuevas fallaron justo antes de construir { $id }
ui-project-claim-held-out = Pasa pruebas que su implementador no vio
ui-project-claim-red = Las pruebas nuevas fallaron antes de escribir el código
ui-project-claim-still-passes = { $id } sigue pasando
ui-project-claim-tripwire = La comprobación nota si se rompen sus pruebas
ui-project-claim-verification = Su comprobación pasa en una copia limpia
ui-project-claim-verify = Pasan las comprobaciones del proyecto
ui-project-default = Predeterminado
ui-project-failed-as-it-should = falló, como debía
ui-project-implementer = Implementador
ui-project-not-running = Detenido
ui-project-paused = En pausa
ui-project-planner = Planificador
ui-project-qa = Usuario del producto (QA)
ui-project-role-fallback = Mientras otro espera
ui-project-role-retry = Tras un intento fallido
ui-project-running = En marcha
ui-project-security-reviewer = Revisor de seguridad
ui-project-stage-build = Construcción
ui-project-stage-build-doing = Construyendo
ui-project-stage-check = Comprobación
ui-project-stage-check-doing = Comprobando
ui-project-stage-land = Commit
ui-project-stage-land-doing = Haciendo commit
ui-project-stage-red = Fallo previo
ui-project-stage-red-doing = Viendo fallar las pruebas
ui-project-stage-review-doing = En revisión
ui-project-stage-test = Pruebas
ui-project-stage-test-doing = Escribiendo pruebas
ui-project-tester = Tester
ui-project-the-plan-awaits-you = El plan te espera
ui-project-the-spec-awaits-you = La especificación te espera
ui-project-to-review-count = { $n } por revisar
ui-project-waiting = Esperando
ui-project-writing-the-plan = Escribiendo el plan
ui-project-writing-the-spec = Escribiendo la especificación
ui-project-role-simple = Funcionalidades sencillas
ui-project-role-complex = Funcionalidades complejas
