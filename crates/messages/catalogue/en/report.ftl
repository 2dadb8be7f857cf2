report-heading-failed-examples = Your examples that fail
report-heading-needs-you = Needs you
report-heading-built = What now works
report-heading-not-proven = Simulated, missing or not fully proven
report-heading-worth-reading = Worth a look
report-heading-left-out = Files that stay on Sereno's branch
report-heading-unmet = Requirements not met
report-heading-requirements = Requirements
report-heading-targets = Targets
report-heading-still-to-build = Still to build
report-heading-waits = Waits
report-heading-runs = Runs
report-heading-features = Features
report-heading-cost-by-role = Cost by role
report-heading-interventions = Where you stepped in
report-columns-runs = Run | Started | Took | Waited | Features | Cost | End
report-columns-features = Feature | Result | Work | Failed attempts | What failed | Cost
report-columns-roles = Role | Sessions | Cost
report-proven = proven
report-not-proven = not proven ({ $why })
report-with-tests = { $result }, { $n } { $n ->
        [one] test
       *[other] tests
    }
report-no-red-needed = no test had to fail first
report-proof-lacking = a part of the proof is lacking
report-tally = { $built } { $built ->
        [one] feature
       *[other] features
    } built, { $proven } proven
report-with-blocked = { $tally }, { $n } blocked
report-run-title = { $plan }: run { $run }
report-run-summary = { $state }. { $tally }. Started { $started }, { $took }, { $cost }. The work is on `{ $branch }`.
report-no-sandbox = It ran without a sandbox.
report-failed-example = Example { $id } for { $requirement }: { $command } should give: { $expect }
report-question = Question { $id }: may an agent { $permissions }? Answer with `sereno answer`.
    .app = Question { $id }: may an agent { $permissions }? Answer in the Inbox.
report-reach-host = reach { $host }
report-take-action = take an action
report-awaits-answer = { $feature } is blocked until you answer with `sereno answer --feature`. { $question }
    .app = { $feature } is blocked until you answer in the Inbox. { $question }
report-suggestion = It suggests: { $answer }
report-blocked = { $feature } is blocked. { $reason }
report-holds-dependants = { $feature } is partly simulated, so the features that need it wait. Accept it, send it back, or let them go on.
report-setup-on-trial = The first feature's agent proposed another setup command, which the run has used in the sandbox: { $command }. Nothing can be accepted until you approve the plan, with that command or another.
report-attempts = { $n } { $n ->
        [one] attempt
       *[other] attempts
    }
report-note = { $feature }, a reviewer's note: { $note }
report-note-on-file = { $feature }, a reviewer's note on { $file }: { $note }
report-left-out = { $files }: { $why } The checks run without it, and accepting or pushing leaves it out.
report-refused-by-check = `{ $command }` fails on what Sereno writes there.
report-refused-by-ignore-rule = Your ignore rules exclude what Sereno writes there.
report-after = { $feature }, after { $dependencies }
report-wait = { $from }, for { $took }: { $reason }
report-at-commit = #{ $id } at { $commit }
report-target-met = { $name }: met. { $figure }
report-target-missed = { $name }: **missed**. { $figure }
report-target-unmeasured = { $name }: not measured yet
report-plan-title = { $plan }: the whole plan
report-plan-summary = { $built } of { $features } { $features ->
        [one] feature
       *[other] features
    } built, { $proven } proven, in { $runs } { $runs ->
        [one] run
       *[other] runs
    }: { $cost }, planning included.
report-stepped-in = You stepped in { $n } { $n ->
        [one] time
       *[other] times
    }.
report-time-worked = The features that Sereno built took { $took } of work, against { $planned } planned at { $each } each.
report-notice-titled = { $subject }: { $text }
report-notice-run-finished = the run has finished
report-notice-run-failed = the run has failed
report-notice-run-stopped = the run has stopped
report-notice-warning = the run has a warning
report-notice-landed = #{ $id } is built
report-notice-blocked = #{ $id } is blocked
report-notice-feature-asks = #{ $id } has a question
report-notice-question = a question needs you
report-notice-spec-ready = the spec is ready
report-notice-plan-ready = the plan is ready
report-notice-read-draft = Read it, and approve it or ask for a change.
report-heading-journeys = Journeys: an agent used the product
report-no-journeys = The last attempt to use the product fell short. { $why }
report-journeys-outdated = The branch has changed since these journeys.
report-saw = Seen: { $saw }
report-heading-costs = Where the money went
report-heading-savings = What would have saved most
report-columns-costs = { $title } | Cost | Share | Tokens
report-columns-tokens = { $title } | Tokens | Share
report-cost-by-role = Role
report-cost-by-outcome = Spent on
report-cost-by-kind = Kind of token
report-cost-not-itemised = not itemised
report-cost-dollars = { $usd } ({ $percent }%)
report-cost-tokens = { $tokens } tokens ({ $percent }%)
report-purpose-planning = planning and trying the agents
report-purpose-first-attempts = first attempts
report-purpose-retries = retries
report-purpose-blocked = blocked features
report-purpose-journeys = journeys
report-kind-input = input
report-kind-cache-read = cache reads
report-kind-cache-write = cache writes
report-kind-output = output
report-saving-retries = { $amount } went on retries of { $features }. Passing at the first attempt would have saved that; each feature's evidence says what failed.
report-saving-blocked = { $amount } went on work that is blocked: { $features }. Fewer attempts or a lower budget for each feature would have stopped it sooner.
report-saving-journeys = { $amount } went on journeys. Turning them off would have saved that, and left the product untried.
report-saving-cheaper-agent = { $amount } less, had the { $role } used the same tokens with { $other } as it did with { $agent }. That is at the rates paid here, and says nothing of the result.
report-saving-most-on-output = The largest part was the { $role }'s output, which includes thinking: { $amount }. A lower effort for that role reduces it.
report-saving-most-on-cache = The largest part was the { $role }'s cache reads: { $amount }. They grow with the length of a session, so smaller features reduce them.
report-saving-most-on-input = The largest part was the { $role }'s input that did not come from a cache: { $amount }. Shorter instructions and tool output reduce it, and so does a provider that caches.
report-taken-back = Built in this run, and taken back since: { $features }.
report-all-accepted = You have accepted all that is built, so it is also on `{ $base }`.
report-begun = { $feature } (begun; so far { $cost })
report-left-the-plan = no longer in the plan
report-awaits-review = Review { $n ->
        [one] the 1 feature that is
       *[other] the { $n } features that are
    } built: nothing reaches `{ $base }` until you accept it.
report-meaning-of-proven = “Proven” means that Sereno itself saw the feature's new tests fail before the code was written and pass on a clean checkout after it, that the project's checks and earlier features still pass, and that a reviewer approved it.
report-requirement = Requirement { $name }
