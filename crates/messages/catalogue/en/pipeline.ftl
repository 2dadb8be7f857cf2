pipeline-screenshot = The { $role } took { $name }
pipeline-assumed = { $question } Assumed: { $answer }
pipeline-over-budget = Going on could pass its budget of { $budget }. Retrying gives it as much again.
pipeline-declined-twice = A model refused this work twice. Reword it, or choose another agent or a `fallback`, and retry. { $cause }
pipeline-awaits-setup = Its implementer proposes `{ $command }` as `setup`. It goes on once you approve the plan, with that command or another.
pipeline-disputes = The implementer disputes a test: { $objection }
pipeline-built = The implementer changed { $n } { $n ->
        [one] file
       *[other] files
    }
pipeline-merged = Merged onto { $commit } with no conflict
pipeline-merge-conflicts = Merging onto { $commit } left conflicts in { $files }

pipeline-tester-not-reproduced = It could not be reproduced. { $why }
pipeline-tester-changed-no-test = The tester changed no test, so the existing ones serve
pipeline-tester-changed = { $files } test { $files ->
        [one] file
       *[other] files
    } changed and locked
pipeline-tester-wrote = { $tests } { $tests ->
        [one] test
       *[other] tests
    } written and locked in { $files } { $files ->
        [one] file
       *[other] files
    }
pipeline-tester-also-held-out = { $locked }, and { $files } { $files ->
        [one] file
       *[other] files
    } hidden from the implementer
pipeline-tester-amended = Amended { $changed }
pipeline-tester-held-out-tests = the hidden tests
pipeline-tester-upheld = Upheld the tests
pipeline-tester-reasoned = { $ruling }: { $reasoning }

pipeline-review-reviewer = The reviewer
pipeline-review-security-reviewer = The security reviewer
pipeline-review-approved = { $who } approved
pipeline-review-approved-with-notes = { $who } approved, with { $n } { $n ->
        [one] note
       *[other] notes
    }
pipeline-review-asked-for-changes = { $who } asked for changes.
pipeline-review-asked-for = { $who } asked for changes: { $finding }
pipeline-review-no-verdict = { $who } gave no verdict
pipeline-review-withdrew = The reviewer found that this no longer holds: { $admission }
pipeline-review-allowed-setup = The reviewer allowed the changes to { $files } that `{ $command }` needs

pipeline-tester-strengthened = After the first check, a tester made the tests stronger: { $locked }
pipeline-tester-left-open = The spec leaves this open, so no test decides it: { $case }
pipeline-tester-no-complaint-test = The tester wrote no test for your note, so it went to the implementer as it is.
pipeline-tester-complaint-not-red = The tester's test for your note was not seen to fail, and was dropped. The note went to the implementer as it is.
pipeline-tester-more-tests-dropped = The tests that the tester added could not be used, and were dropped. The earlier ones stand.
pipeline-tester-no-money-for-more-tests = No tester was asked for more tests, since too little of the feature's budget is left.
pipeline-checked-together = Merged onto { $commit } with no conflict, and checked again together with { $features }
