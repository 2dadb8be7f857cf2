ecosystems-read-pattern = leer `{ $pattern }` en `tests`
ecosystems-read-tests = leer `tests` en sereno.toml
    .app = leer los patrones de archivos de prueba del plan
    .remedy = edit-plan
ecosystems-pattern-hint = escribe un patrón como "tests/**" o "!tests/tools/**"
    .remedy = edit-plan

ecosystems-none-passed = la comprobación no dio por pasada ninguna prueba
ecosystems-too-few-passed = { $expected ->
        [one] debía pasar 1 prueba
       *[other] debían pasar { $expected } pruebas
    }, y la comprobación informó de { $passed }
ecosystems-not-reported = la comprobación no dio por { $n ->
        [one] pasada 1 prueba
       *[other] pasadas { $n } pruebas
    }: { $names }
ecosystems-no-longer-reported = la comprobación ya no informa de { $n ->
        [one] 1 prueba que antes pasaba
       *[other] { $n } pruebas que antes pasaban
    }: { $names }
ecosystems-total-too-low = la comprobación dio por pasadas { $passed }, y las pruebas anteriores y las nuevas suman { $expected }

ecosystems-named = { $name }
ecosystems-script = el script "{ $name }" de { $manifest }
ecosystems-make-target = el objetivo "{ $name }" de make
ecosystems-package = el paquete { $name }
ecosystems-plugin = el plugin de { $runner } para { $option }
