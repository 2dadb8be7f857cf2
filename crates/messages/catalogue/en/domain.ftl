domain-marked-in-list = Its list marks it as blocked.
domain-skipped = You skipped it.
domain-taken-over = You have taken it over. Hand it back to have it checked.
domain-agent-asks = The { $role } asks: { $question }
domain-ran-out = Its agents ran out of time or turns { $n ->
        [one] once
       *[other] { $n } times
    }. Split it up.
domain-not-reproduced = It could not be reproduced. { $why }
domain-no-failing-test = No failing test could be had. { $why }
domain-tests-in-doubt = Its tests got a second opinion { $n ->
        [one] once
       *[other] { $n } times
    } and are still in doubt. { $why }
domain-tester-changed-nothing = The tester changed nothing in its time.
domain-failed = It failed { $n ->
        [one] once
       *[other] { $n } times
    }. { $why }
domain-no-verdict = The { $role } agent gave no verdict.
domain-redefined = The user has edited this feature or its requirements. Bring its tests up to date.
domain-sent-back = The user reviewed this work and sent it back.
domain-disputed = The implementer disputed the tests: { $objection }
domain-stopped-unchanged = The session stopped with nothing changed: { $limit }.
domain-conflicts = Merging onto newer work left conflicts in { $files }.
domain-machine-slept = The machine slept
domain-outage = The run was interrupted, because Sereno's background process stopped
domain-interrupted = The run was interrupted: { $cause }
domain-paused = You paused the run
domain-user-paused = Paused the run
domain-user-stopped = Stopped the run
domain-user-answered = Answered question { $question }
domain-user-undid = Undid a reject or a rewind
domain-user-sent-back = Sent #{ $id } back
domain-user-rewound = Rewound to before #{ $id }
domain-user-took-over = Took #{ $id } over
domain-user-retried = Retried #{ $id }
domain-user-answered-feature = Answered the question of #{ $id }
domain-user-skipped = Skipped #{ $id }
domain-user-sent-message = Sent a message to #{ $id }
domain-user-released = Let the features that need #{ $id } go on
domain-user-cleared-admissions = Marked the simulated or missing work of #{ $id } as done
domain-gap-uncovered = No feature covers it.
domain-gap-blocked = #{ $id } is blocked. { $reason }
domain-gap-not-built = #{ $id } is not built yet.
domain-gap-imported = #{ $id } was completed before the import.
domain-gap-left-behind = #{ $id } of an earlier plan is not on your branch.
domain-gap-check-fails = The check of #{ $id }, from an earlier plan, no longer passes.
domain-gap-no-evidence = #{ $id } was completed in an earlier plan, and this machine has no evidence of it.
domain-gap-flagged = #{ $id }, { $flag }: { $text }
domain-no-verification = feature { $id } has no check
domain-no-verification-hint = give it a `verification` command, or have the planner propose the missing ones with `sereno redraft`
    .app = type one, or have the planner propose the missing ones
domain-removes-built = feature { $id } is built, and the edit removes it
domain-removes-built-hint = keep it in the plan, or reject it first
domain-id-of-task = the id { $id } belongs to a task or a fix
domain-id-of-task-hint = give the feature another id
domain-number-of-earlier-plan = an earlier plan has used the number { $id }, so the git log would not tell the two apart
domain-number-of-earlier-plan-hint = number this plan's features from { $next }
domain-setup-proposed = the agent that built the first feature proposes `{ $command }` as `setup`
domain-setup-proposed-hint = approve the plan to take it, or first change `setup` in the draft to what you want

domain-verdict-example-fails = Your example { $id } for { $requirement } gives another result.
domain-verdict-regressed = Its check passed when it was built, and fails on the branch now.
domain-verdict-outdated = What is asked of it was edited after it was built.
domain-verdict-needs-setup-change = `{ $command }` passes only with its changes to { $files }.
domain-verdict-kind-has-no-red = No test was seen to fail first, since its kind is { $kind }.
domain-verdict-delivered-earlier = Its tests passed already: #{ $feature } delivered it.
domain-verdict-amended-by-hand = You amended its commit by hand, and the proof is of the version before. To have yours proven, take it over and hand it back.
domain-verdict-evidence-lost = Its evidence was lost with Sereno's database. Its commit says: { $result }.
domain-verdict-no-result = A part of its proof has no result for this version.
domain-verdict-test-amended = A tester amended a locked test after the build began.
domain-gap-unmapped = The tester of #{ $id } did not say which tests cover the criteria.
domain-gap-untested = No passing test covers { $id }: { $text }
domain-gap-left-untested = No test covers { $id }: { $text } (The tester: { $why })
domain-headline-going = The run is going
domain-headline-not-begun = The run is scheduled, and has not begun
domain-headline-waiting = The run is waiting
domain-headline-paused = The run is paused
domain-headline-closing = The run is ending
domain-headline-finished = The run has finished
domain-headline-work-left = The run has ended, and { $n ->
        [one] 1 feature is
       *[other] { $n } features are
    } still to build
