ecosystems-read-pattern = read `{ $pattern }` in `tests`
ecosystems-read-tests = read `tests` in sereno.toml
    .app = read the plan's patterns for test files
    .remedy = edit-plan
ecosystems-pattern-hint = write a pattern such as "tests/**" or "!tests/tools/**"
    .remedy = edit-plan

ecosystems-none-passed = the check reported no test as passed
ecosystems-too-few-passed = { $expected ->
        [one] 1 test
       *[other] { $expected } tests
    } should have passed, and the check reported { $passed }
ecosystems-not-reported = the check did not report { $n ->
        [one] 1 test
       *[other] { $n } tests
    } as passed: { $names }
ecosystems-no-longer-reported = the check no longer reports { $n ->
        [one] 1 test
       *[other] { $n } tests
    } that passed before: { $names }
ecosystems-total-too-low = the check reported { $passed } as passed, where the earlier and the new tests come to { $expected }

ecosystems-named = { $name }
ecosystems-script = the script "{ $name }" in { $manifest }
ecosystems-make-target = the make target "{ $name }"
ecosystems-package = the package { $name }
ecosystems-plugin = the { $runner } plugin for { $option }
