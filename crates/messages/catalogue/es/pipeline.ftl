pipeline-screenshot = El { $role } hizo la captura { $name }
pipeline-assumed = { $question } Se supuso: { $answer }
pipeline-over-budget = Seguir podría superar su presupuesto de { $budget }. Al reintentar recibe otro tanto.
pipeline-declined-twice = Un modelo rechazó este trabajo dos veces. Redáctalo de otro modo, o elige otro agente o un `fallback`, y reintenta. { $cause }
pipeline-awaits-setup = Su implementador propone `{ $command }` como `setup`. Seguirá cuando apruebes el plan, con ese comando o con otro.
pipeline-disputes = El implementador cuestiona una prueba: { $objection }
pipeline-built = El implementador cambió { $n } { $n ->
        [one] archivo
       *[other] archivos
    }
pipeline-merged = Fusionada sobre { $commit } sin conflictos
pipeline-merge-conflicts = El merge sobre { $commit } dejó conflictos en { $files }

pipeline-tester-not-reproduced = No se pudo reproducir. { $why }
pipeline-tester-changed-no-test = El tester no cambió ninguna prueba, así que sirven las que hay
pipeline-tester-changed = { $files } { $files ->
        [one] archivo de pruebas cambiado y protegido
       *[other] archivos de pruebas cambiados y protegidos
    }
pipeline-tester-wrote = { $tests } { $tests ->
        [one] prueba escrita y protegida
       *[other] pruebas escritas y protegidas
    } en { $files } { $files ->
        [one] archivo
       *[other] archivos
    }
pipeline-tester-also-held-out = { $locked }, y { $files } { $files ->
        [one] archivo oculto al implementador
       *[other] archivos ocultos al implementador
    }
pipeline-tester-amended = Se corrigió { $changed }
pipeline-tester-held-out-tests = las pruebas ocultas
pipeline-tester-upheld = Se mantuvieron las pruebas
pipeline-tester-reasoned = { $ruling }: { $reasoning }

pipeline-review-reviewer = El revisor
pipeline-review-security-reviewer = El revisor de seguridad
pipeline-review-approved = { $who } dio el visto bueno
pipeline-review-approved-with-notes = { $who } dio el visto bueno, con { $n } { $n ->
        [one] nota
       *[other] notas
    }
pipeline-review-asked-for-changes = { $who } pidió cambios.
pipeline-review-asked-for = { $who } pidió cambios: { $finding }
pipeline-review-no-verdict = { $who } no dio su veredicto
pipeline-review-withdrew = El revisor comprobó que esto ya no es así: { $admission }
pipeline-review-allowed-setup = El revisor permitió los cambios en { $files } que necesita `{ $command }`

pipeline-tester-strengthened = Tras la primera comprobación, un tester reforzó las pruebas: { $locked }
pipeline-tester-left-open = La especificación deja esto abierto, así que ninguna prueba lo decide: { $case }
pipeline-tester-no-complaint-test = El tester no escribió ninguna prueba para tu nota, que pasó al implementador tal cual.
pipeline-tester-complaint-not-red = No se vio fallar la prueba que el tester escribió para tu nota, y se descartó. La nota pasó al implementador tal cual.
pipeline-tester-more-tests-dropped = Las pruebas que añadió el tester no se pudieron usar, y se descartaron. Siguen valiendo las anteriores.
pipeline-tester-no-money-for-more-tests = No se pidieron más pruebas a un tester, porque queda muy poco del presupuesto de la funcionalidad.
pipeline-checked-together = Fusionada sobre { $commit } sin conflictos, y comprobada de nuevo junto con { $features }
