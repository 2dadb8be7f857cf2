checks-locks-unchanged = The locked tests are unchanged
checks-locks-undone = Changes to locked tests were undone: { $files }
checks-locks-undone-first = Changes to locked tests were undone first: { $files }.
checks-inline-tests-changed = Locked tests were changed inside { $files }, and put back.
checks-locked-name-not-utf8 = The locked test { $path } was changed, and its name is not UTF-8. Undo that change.
checks-test-data-changed = Data that a tester added to { $files } was changed. Put it back.
checks-nothing-changed = Nothing was changed.
checks-file-too-large = { $path } has { $megabytes } MB, and no file over { $most } MB is committed. Delete or ignore it.
checks-markers-remain = Conflict markers remain in { $path }.
checks-conflict-side-remains = One side of a conflict still lies in { $path }.
checks-no-secret = No secret is in the diff
checks-holds-secret = The change holds a secret.
checks-setup-failed = On a clean checkout, { $run }.
checks-on-clean-checkout = On a clean checkout, { $run }
checks-verification-failed = The feature's check failed: { $run }.
checks-tests-failed-silently = The check exited with 0, but { $n } { $n ->
        [one] test
       *[other] tests
    } failed.
checks-runner-silent = The check exited with 0 before its runner reported any test.
checks-selects-no-test = The check selects none of the project's tests.
checks-new-tests-missed = The check does not run all of the new tests: { $missed }.
checks-new-tests-never-run = Neither the feature's check nor the project's checks run all of the new tests: { $missed }.
checks-all-skipped = each is marked as skipped
checks-old-tests-missed = The check does not run all of { $path }: { $missed }.
checks-reports-no-tests = `{ $command }` ran tests before this change, and now reports none.
checks-tests-lost = `{ $command }`: { $lost }.
checks-tripwire-held = With its test files broken on purpose the check fails, so it does run them
checks-tripwire-missed = The check still passes with the feature's test files broken on purpose, so it does not run them.
checks-canary-passed = A test that asserts something false is reported as passed, so tests can no longer fail.
checks-needs-added-fixtures = The tests pass only with what was added beside them, so that was taken out: { $files }.
checks-held-out-passed = { $n } { $n ->
        [one] test
       *[other] tests
    } that the implementer never saw passed
checks-held-out-exited = The hidden check exited with 0
checks-held-out-fail = Tests that the implementer cannot see fail.
checks-held-out-fail-named = Tests that the implementer cannot see fail: { $tests }.
checks-fails-with-held-out = `{ $command }` fails only with the hidden tests in place.
checks-project-checks-failed = The project's checks failed: { $run }.
checks-still-holds = #{ $feature } still passes: { $run }
checks-breaks = It breaks #{ $feature }: { $run }.
checks-breaks-tests = It breaks #{ $feature }: { $run }, but its tests did not.
checks-narrows-earlier = It breaks #{ $feature }. { $lost }
checks-hook-passed = The pre-commit hook passed
checks-hook-passed-and-changed = The pre-commit hook passed, and changed { $files }
checks-hook-failed = The repository's pre-commit hook failed.
checks-hook-failed-on-locked = The repository's pre-commit hook failed, and wants to change locked files: { $files }.
checks-with-old-setup = With { $files } as before, { $run }

checks-not-shown-unread = Sereno could not read { $files }, and did not look for secrets there.
checks-not-shown-passes-with-grant-alone = Its tests failed only with an earlier toolchain, or for want of something that you have granted since: they now pass without its code.
checks-not-shown-passes-with-setup-alone = Its tests pass with its dependencies and settings alone, and none of its code.
checks-not-shown-red-only-for-missing-file = Before the code, the check failed only for want of a file or a program.
checks-not-shown-red-was-refused = Before the code, its check was refused { $hosts }, and may have failed for that.
checks-not-shown-unknown-runner = No known test runner reported, so only the check's exit status was seen.
checks-not-shown-output-too-long = Its output was too long to find each new test in it.
checks-not-shown-skipped = Its tester marked as skipped: { $tests }.
checks-not-shown-uncounted = Sereno cannot count the tests in { $files }, so it did not see each of them pass.
checks-not-shown-earlier-tests-unread = `{ $command }` printed too much to tell whether it still runs every earlier test.
checks-not-shown-no-test-file = No test file was found, so nothing was locked.
checks-not-shown-tripwire-ended = The check with its test files broken on purpose was ended early, so it was not seen to run them.
checks-not-shown-loads-no-test = Its check loads none of its tests.
checks-not-shown-canaries-unread = The run with false tests added could not be read to its end.
checks-not-shown-held-out-uncounted = The hidden check passed, but Sereno could not find each of its tests in the output.
checks-not-shown-hook-cannot-pass = The pre-commit hook cannot pass in the sandbox, even without this change.
checks-not-shown-hook-cannot-run = The pre-commit hook cannot pass in the sandbox, even without this change. It said: { $output }
checks-not-shown-hook-did-not-look = The pre-commit hook skipped some of its work in the sandbox. It said: { $output }
checks-not-shown-hook-ended = The pre-commit hook did not finish: { $run }.

checks-not-applicable-no-conflict = No merge left a conflict.
checks-not-applicable-no-red = No test had to fail first.
checks-not-applicable-no-verification = It has no check.
checks-not-applicable-runner-untouched = It does not touch the test runner.
checks-not-applicable-no-canary-for-language = Sereno writes no false tests in its language.
checks-not-applicable-no-added-fixture = The implementer added no fixture.
checks-not-applicable-no-held-out = No test is hidden.
checks-not-applicable-no-verify = The project has no checks of its own.
checks-not-applicable-no-earlier-feature = No earlier feature needs checking again.
checks-not-applicable-no-hook = The repository has no pre-commit hook.
checks-not-applicable-setup-unchanged = How checks run has not changed.

checks-flag-flaky = `{ $command }` is flaky: it failed, then passed on the same code.
checks-flag-large-files = It commits { $files }.
checks-flag-many-files = It adds { $n } files: { $files }.
checks-flag-folder = { $folder }/ ({ $n } files)
checks-flag-code-left-out = The reviewer's diff leaves out code: { $files }.
checks-flag-lines-dropped = Resolving a conflict undid or replaced newer work in { $files }.
checks-flag-old-tests-changed = A tester changed or removed lines of { $files }.
checks-flag-runner-changed = How tests are run may have changed: { $files }.
checks-flag-rewritten-by-setup = It commits { $files }, which `setup` rewrites even without this feature.
checks-flag-unamended = Nothing in it has changed since your last look.
checks-flag-hook-changed-locked = The pre-commit hook changed locked files, and they were put back: { $files }
checks-flag-message-refused = The { $hook } refuses this commit's message. You can reword the commit and keep its proof. It said: { $output }
checks-flag-message-unchecked = The { $hook } could not check this commit's message in the sandbox. It said: { $output }
checks-flag-plan-message-refused = The { $hook } refuses the message of the plan's commit, which comes before this one. It said: { $output }

checks-red-no-command = No command runs the tests. Give one as `verification` in your result.
checks-red-no-held-out-command = No command runs the hidden tests. Give one as `check` in `held_out`.
checks-red-passes-already = The check passes before the feature is built, so it proves nothing.
checks-red-passes-without-code = The check passes without the feature's code.
checks-red-program-missing = The check cannot run: { $missing } is missing.
checks-red-setup-fails = The check cannot run: what `setup` installs is missing.
checks-red-finds-no-test = The check finds no test to run.
checks-red-ended-early = The check was ended before it finished, which is no failure of a test. A test for a hang needs a short deadline of its own.
checks-red-host-refused = The check failed after the sandbox refused it { $hosts }. Tests must not need the network.
checks-red-connection-blocked = The check failed after the sandbox blocked a connection: { $error }. Tests must not need the network.
checks-red-helper-unloadable = The check failed because { $helper }, which belongs to the tests, could not be loaded.
checks-red-held-out-inconclusive = The hidden tests were not seen to fail. { $why }
checks-red-held-out-passes-already = The hidden check passes before the feature is built.
checks-red-held-out-runs-no-test = The hidden check runs no test.
checks-red-held-out-failed = Before the code, the hidden tests failed. { $tests }.
checks-red-before = Before the code, { $failure }
checks-red-just-before = Just before #{ $feature }, { $failure }
checks-red-failure = { $run }. { $tests }.
checks-red-failure-with-error = { $run }. { $tests }: { $error }
checks-red-no-test-reported = No test was reported
checks-red-no-test-ran = No test ran
checks-red-file-unloadable = Other tests ran, and a file of tests could not be loaded
checks-red-tests-ran = { $n } { $n ->
        [one] test
       *[other] tests
    } ran

checks-runner-tests-reported =
    { $n ->
        [0] Features can be proven: Sereno reads the project's test runner
        [one] Features can be proven: Sereno read { $n } passing test in the project's checks
       *[other] Features can be proven: Sereno read { $n } passing tests in the project's checks
    }
checks-runner-runner-known = Features can be proven: Sereno reads the test runner behind `{ $command }`
checks-runner-verify-silent = The project's checks report no test that Sereno can read. A feature is proven only if its own check does
checks-runner-verify-silent-hint = add the test command to `verify` in sereno.toml; if it is there, have it write JUnit XML and set `junit` to those files
    .app = add the test command to the plan's project checks; if it is there, have it write JUnit XML and name those files in the plan
    .remedy = edit-plan
checks-runner-runner-unknown = Features may be built without being proven: `{ $command }` reported no test that Sereno can read
checks-runner-runner-unknown-hint = have the runner write JUnit XML, and set `junit` in sereno.toml to those files
    .app = have the runner write JUnit XML, and name those files under the plan's commands
    .remedy = edit-plan
checks-runner-cannot-try = The test runner could not be tried, since `{ $command }` lacks { $missing }
checks-runner-cannot-try-hint = unless a feature adds that, have `setup` in sereno.toml install it
    .app = unless a feature adds that, have the plan's setup command install it
    .remedy = edit-plan
checks-runner-names-differ = New tests may not be recognised: the project's checks report none of the tests in the source by name, such as "{ $test }" in { $file }
checks-runner-names-differ-hint = make sure that the project's checks run those files, with no reporter that renames tests
checks-services-exited = the services did not start: `{ $command }` exited with { $code }
checks-services-still-running = the services did not start: `{ $command }` was still running after { $seconds } s
checks-services-must-detach = it must start them in the background and exit with 0
checks-services-see-doctor = `sereno doctor` shows its output; it must start them in the background and exit with 0
    .app = the plan's Services command must start them in the background and exit with 0
    .remedy = edit-plan

checks-secret-known-value = this line holds one of your keys, or a value from an .env file
checks-secret-private-key = this line holds a private key
checks-secret-server-password = this line holds a server's address with its password
checks-secret-aws-key = this line holds an AWS access key
checks-secret-github-token = this line holds a GitHub token
checks-secret-gitlab-token = this line holds a GitLab token
checks-secret-provider-key = this line holds a model provider's key
checks-secret-google-key = this line holds a Google API key
checks-secret-slack-token = this line holds a Slack token
checks-secret-stripe-key = this line holds a live Stripe key
checks-secret-sendgrid-key = this line holds a SendGrid key
checks-secret-registry-token = this line holds a package registry's token

checks-red-on-sent-back-work = A test for your note fails on the work that you sent back: { $failure }

checks-strength-noticed = The tests noticed { $caught } of { $n } { $n ->
        [one] fault
       *[other] faults
    } put into the new code on purpose.
checks-strength-void = { $n } more could not be built or run.
checks-strength-untried = { $n } more { $n ->
        [one] was
       *[other] were
    } not tried, to save time.
checks-strength-unmeasured = Not measured, since Sereno cannot put faults into them: { $files }.
checks-strength-unpinned = No test notices a wrong result or a lost effect in { $n ->
        [one] the function
       *[other] the functions
    } { $functions }.
checks-strength-nothing-to-break = Not measured: the change has no new code that could be broken on purpose.
checks-strength-no-sandbox = The strength of the tests was not measured, since there is no sandbox to run broken code in.
checks-strength-needs-grants = The strength of the tests was not measured, since they do not pass without hosts, granted ports and granted folders to write in.
checks-strength-fails-unmutated = The strength of the tests was not measured, since they failed when run again on the same code.

checks-survivor-wrong-result = The tests still pass if `{ $function }` gives a wrong result.
checks-survivor-no-effect = The tests still pass if `{ $function }` has no effect.
checks-survivor-never-true = The tests still pass if `{ $condition }` is never true.
checks-survivor-always-true = The tests still pass if `{ $condition }` is always true.
checks-survivor-dropped = The tests still pass without `{ $original }`.
checks-survivor-replaced = The tests still pass if this is `{ $replacement }` instead of `{ $original }`.

checks-criteria-covered = A passing test covers { $covered } of { $n } { $n ->
        [one] criterion
       *[other] criteria
    }.
checks-criteria-not-mapped = The criteria are not mapped: the tester did not say which tests cover them.
checks-criteria-no-test-names = The criteria are not mapped: no known test runner reported which tests passed.
checks-hold-in-verify = The project's checks have passed the tests of { $n } earlier { $n ->
        [one] feature
       *[other] features
    } that changed the same files
