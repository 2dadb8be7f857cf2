cli-error-no-plan = { $name } has no plan
cli-error-no-plan-hint = start one with `sereno new FILE`
cli-error-no-feature = feature { $id } is not in the plan
cli-error-no-feature-hint = `sereno status` lists the features
cli-error-project-gone = the background process no longer has this project
cli-error-not-utf8 = the path { $path } is not UTF-8
cli-error-not-utf8-hint = rename it
cli-error-needs-terminal = this needs a terminal, and stdin is not one
cli-error-needs-terminal-hint = run it at a prompt, or use the app
cli-error-already-served = a background process already serves { $folder }
cli-error-already-served-hint = end it first with `sereno shutdown`
cli-error-no-such-question = there is no question { $number }: the spec has { $open } open { $open ->
        [one] question
       *[other] questions
    }
cli-error-no-such-question-hint = `sereno clarify` lists them
cli-error-demo-unfinished = the demo stopped with work left
cli-error-demo-unfinished-hint = run `sereno status` in { $folder }
cli-error-not-rejected = nothing was rejected
cli-error-not-forgotten = nothing was forgotten
cli-error-login-unfinished = the login of { $name } did not finish
cli-error-login-unfinished-hint = try again; if it could not reach a host, add that to the agent's `hosts` in config.toml
cli-error-secret-empty = the { $what } is empty
cli-error-secret-empty-hint = type it at the prompt, or pipe it to stdin

cli-error = error: { $failure }
cli-warning = warning: { $text }
cli-yes-or-no = {"["}y/N]
cli-next = Next: { $command }
cli-date-format = %b %-d %H:%M
cli-countdown = { $time } (in { $left })

cli-value-span = give a length of time with its unit, such as 6h, 90m or 1h30m
cli-value-time-of-day = give a time on the 24-hour clock, such as 07:00 or 23:30
cli-value-dollars = give an amount of dollars above zero, such as 20 or 7.50
cli-value-minutes = give whole minutes, such as 45m or 6h; config.toml also takes seconds
cli-value-comment = give a file, a line and a text, such as "src/app.js:12: Check for null"
cli-value-answer = give a question's number and your answer, such as 2=Yes

cli-doing-write-output = write the output
cli-doing-ask = ask
cli-doing-find-program = find the `sereno` program
cli-doing-resolve = resolve { $path }
cli-doing-find-next = find the next { $time }
cli-doing-follow-size = follow the terminal's size
cli-doing-set-up-terminal = set up the terminal
cli-doing-start-shell = start your shell
cli-doing-leave-session = leave the terminal's session
cli-doing-open-log = open the background process's log
cli-doing-read-secret = read the { $what }

cli-secret-key = key
cli-secret-token = bot token
cli-secret-address = address

cli-input-document = a PRD or a plan
cli-input-bugs = the bugs
cli-input-prompt = the prompt

cli-label-does = does
cli-label-covers = covers
cli-label-needs = needs
cli-label-check = check
cli-label-must = must
cli-label-may-fake = may fake
cli-label-works = works
cli-label-simulated = simulated
cli-label-missing = missing
cli-label-command = command
cli-label-input = input
cli-label-expect = expect
cli-label-discovery = repository notes

cli-plan-type-input = Type or paste { $what }, then press Ctrl-D.
cli-plan-input-too-large = { $name } holds more than { $mib } MiB
cli-plan-input-not-text = { $name } is not text
cli-plan-give-text = give { $what } as UTF-8 text
cli-plan-reader-stopped = the reader stopped at: { $at }
cli-plan-included = With it come: { $files }
cli-plan-not-included = Left out: { $file }
cli-plan-is-prd = A PRD of { $words } { $words ->
        [one] word
       *[other] words
    }: { $title }
cli-plan-is-plan = A plan of { $n } { $n ->
        [one] feature
       *[other] features
    }
cli-plan-enter-project = Run Sereno's commands in the project: cd { $folder }
cli-plan-left-behind = warning: the new plan starts without { $ids }, which you have not accepted. `git merge { $branch }` brings that work in.
cli-plan-no-open-question = The spec has no open question.
cli-plan-approved =
    Approved { $n } { $n ->
        [one] feature
       *[other] features
    }, to be built on { $branch }.
    Next: sereno run
cli-plan-not-shown = the { $gate } has not been shown yet
cli-plan-show-first = read it with `sereno show { $gate }`, then approve again
cli-plan-drafting = The planner is writing the { $gate }.
cli-plan-change-or-approve =
    To change it, edit { $file }
    and read it again with `sereno show { $gate }`, or ask the planner: sereno redraft --note TEXT
    Next: sereno approve { $gate }
cli-plan-unwritten = there is no { $document } to show
cli-plan-tasks-have-none = tasks, fixes and loops have none; start a plan with `sereno new FILE`
cli-plan-was-imported = this plan was imported as a list; see it with `sereno show plan`
cli-plan-planner-at-work = the planner is at work; `sereno status` shows when it is done
cli-plan-after-spec = it is written after `sereno approve spec`
cli-plan-redraft = have it written with `sereno redraft`
cli-plan-spec-marks = Look at these lines of the spec
cli-plan-prd-marks = The spec does not cover these lines of the PRD
cli-plan-examples-wanted = Real examples would help (`sereno example add`)
cli-plan-see-discovery = What the planner found and proposes for the repository: sereno show discovery
cli-plan-line = line { $line }
cli-plan-lines = lines { $first }-{ $last }
cli-plan-open-questions = Open questions
cli-plan-suggested = suggested: { $answer }
cli-plan-how-to-answer = Answer with `sereno clarify --answer N=TEXT`, or take all suggestions with `sereno clarify --suggested`.
cli-plan-changed-since = Changed since you approved it
cli-plan-affects = The change affects { $ids }.
cli-plan-read-web = The planner was allowed to read the web.
cli-plan-did-not-read-web = The planner did not read the web.
cli-plan-findings = Findings
cli-plan-proposed-as = Proposed as { $file }
cli-plan-heading = { $title }: { $n } { $n ->
        [one] feature
       *[other] features
    }, on { $branch } from { $base }
cli-plan-no-red = { $kind }: no failing test comes first
cli-plan-uncovered = No feature covers { $requirements }.
cli-plan-oversized = { $tag } looks too big for one session: sereno split { $id }
cli-plan-worth-a-look = Worth a look
cli-plan-problem = to fix before approving: { $problem }
cli-plan-whole-project = For the whole project
cli-plan-begun-in = It is for { $folder }: each check runs there.
cli-plan-in-package = In { $folder }
cli-plan-outside-sandbox = Outside the sandbox, with all your rights
cli-plan-earlier-checks = Checks of earlier plans, which must keep passing
cli-plan-minutes = { $n } { $n ->
        [one] minute
       *[other] minutes
    }
cli-plan-hours = { $hours } hours
cli-plan-forecast-guess = { $n } { $n ->
        [one] feature
       *[other] features
    } to build in about { $time }: a guess, until one has been built.
cli-plan-forecast = { $n } { $n ->
        [one] feature
       *[other] features
    } to build in about { $time }: going by { $basis } { $basis ->
        [one] feature
       *[other] features
    } built.
cli-plan-nothing-to-validate = There is nothing to validate before a spec or a plan is approved.
cli-plan-target-unmeasured = Target: { $name }: not measured until every feature is built
cli-plan-target-met = Target: { $name }: met, with { $figure }
cli-plan-target-missed = Target: { $name }: missed, with { $figure }
cli-plan-met = { $met } of { $all } met. `sereno log ID` shows a feature's evidence.
cli-plan-added-for = Added { $ids } for { $requirement }.
cli-plan-no-examples = There are no examples. `sereno example add --help` shows how to add one.
cli-plan-example-not-run = Example { $id } for { $requirement }: not run yet
cli-plan-example-passed = Example { $id } for { $requirement }: passed
cli-plan-example-failed = Example { $id } for { $requirement }: FAILED

cli-task-splitting-bugs = The planner is telling the bugs apart.
cli-task-unconfirmed = Nothing has run. To confirm, give the same command with --unattended.
cli-task-built-on = It is built on { $branch }, for { $base }.
cli-task-joins-run = It joins the current run, which keeps its own limits.
cli-task-loop = A loop of at most { $n } { $n ->
        [one] iteration
       *[other] iterations
    }
cli-task-changes = { $n } { $n ->
        [one] change
       *[other] changes
    } to build
cli-task-confirm = Go ahead, and run these commands?
cli-task-iterations = The loop made { $n } { $n ->
        [one] iteration
       *[other] iterations
    }.
cli-task-promise-given = The loop made { $n } { $n ->
        [one] iteration
       *[other] iterations
    }, and the agent said that it was done, with the checks passing.
cli-task-promise-not-given = The loop made { $n } { $n ->
        [one] iteration
       *[other] iterations
    }, and the agent never said that it was done with the checks passing.
cli-task-repeat = The same command goes on from here.

cli-demo-intro =
    Only the model's answers are recorded, with two mistakes staged in them.
    Git, the sandbox, the tests and the checks really run.
cli-demo-approves = Here you would read the { $gate } and run `sereno approve { $gate }`. The demo does that for you.
cli-demo-work-is-on = The work is on { $branch }; { $base } changes only when you accept.
cli-demo-journeys = what an agent did with the finished product, and saw
cli-demo-survivors = the faults put in on purpose that no test noticed
cli-demo-log = what was run and seen, failed attempts included
cli-demo-diff = the change
cli-demo-accept = bring every feature to your branch

cli-status-no-plan =
    { $name } has no plan.
    Next: sereno new FILE
cli-status-heading = { $title }, on { $branch } from { $base }
cli-status-estimate-guess = { $n } { $n ->
        [one] feature
       *[other] features
    } left: about { $time } of work, a guess until one is built.
cli-status-estimate = { $n } { $n ->
        [one] feature
       *[other] features
    } left: about { $time } of work ({ $cost }), going by the { $basis } { $basis ->
        [one] feature
       *[other] features
    } built here.
cli-status-next-night = While work is left, the next night starts { $when }.
cli-status-writing-tests = writing tests
cli-status-seeing-tests-fail = seeing the tests fail
cli-status-building = building
cli-status-checking = checking
cli-status-in-review = in review
cli-status-landing = committing
cli-status-in-progress = in progress
cli-status-waits-for = pending, waits for { $ids }
cli-status-blocked = blocked: { $reason }
cli-status-completed-earlier = completed before this plan
cli-status-completed = completed as { $commit }, { $proof }
cli-status-accepted = accepted as { $commit }, { $proof }
cli-status-proven = proven
cli-status-not-proven = not proven
cli-status-run-paused = The run is paused
cli-status-run-waits = Waiting until { $until }: { $reason }
cli-status-running = Running since { $since }, until { $until }
cli-status-landed = Run { $run } built { $n } { $n ->
        [one] feature
       *[other] features
    } ({ $cost }).
cli-status-landed-unconfined = Run { $run } built { $n } { $n ->
        [one] feature
       *[other] features
    } ({ $cost }, without a sandbox).

cli-step-answer = see { $n } open { $n ->
        [one] question
       *[other] questions
    }
cli-step-show-later = once the planner has written it
cli-step-redraft = have the planner try again
cli-step-show = read it
cli-step-approve = approve it
cli-step-decide = or `sereno retry { $id }` to have it try again
cli-step-hand-back = have your work on it checked
cli-step-retry = `sereno log { $id }` shows why it is blocked
cli-step-release = build on its simulated work, or reject it
cli-step-report = then `sereno diff ID` and `sereno log ID` for a closer look
cli-step-accept = bring { $n } { $n ->
        [one] feature
       *[other] features
    } to { $base }
cli-step-run = build what is left

cli-run-resuming = Resuming the current run.
cli-run-resuming-as-it-was = Resuming the current run, which keeps its own limits.
cli-run-joining = Joining the current run.
cli-run-joining-as-it-is = Joining the current run, which keeps its own limits.
cli-run-ctrl-c = Ctrl-C leaves it going; `sereno stop` stops it.
cli-run-limits = Run { $run }: { $whole }; { $each }.
cli-run-jobs-until = { $jobs } { $jobs ->
        [one] job
       *[other] jobs
    }, until { $until } or { $budget }
cli-run-at-most = at most { $n } { $n ->
        [one] feature
       *[other] features
    }
cli-run-each-feature = { $budget } and { $n } { $n ->
        [one] attempt
       *[other] attempts
    } a feature
cli-run-unconfined = WITHOUT A SANDBOX
cli-run-guided = This first run stops after one feature for you to look; --unattended waives that.
cli-run-billing = Agent { $agent }. Billed: { $billing }. { $cap }
cli-run-spent-this-month = All projects have spent { $spent } of this month's { $cap }. Unknown costs are not counted.
cli-run-port-granted = Port { $port } is granted: agents can change that service's data, and one job runs at a time.
cli-run-waiting-until = waiting until { $until }: { $reason }
cli-run-project-commands = running the project's own commands
cli-run-stage-again = { $stage }, attempt { $attempt }
cli-run-tally = { $built }/{ $all } built | { $cost } of { $budget } | stops in { $left }
cli-run-waiting-for = waiting { $left }: { $reason }
cli-run-tool-failed = failed: { $summary }
cli-run-note = note: { $text }
cli-run-paused = Paused. `sereno run` resumes.
cli-run-stopped = Stopped. The work so far is kept.
cli-run-stopped-nightly = Stopped. The work so far is kept. No more nights are scheduled.
cli-run-retried = { $tag } has fresh attempts.
cli-run-skipped = Skipped { $tag }. Its work is kept for `sereno retry { $id }`.
cli-run-told-now = { $tag } goes on from its work so far, with your message.
cli-run-told-later = { $tag } has your message for its next agent.
cli-run-released = The features that need { $tag } can go ahead.
cli-run-cleared = Nothing in { $tag } counts as simulated or missing any more.

cli-question-none-open = No question is open.
cli-question-asks = { $tag } asks: { $question }
cli-question-suggests = It suggests: { $answer }
cli-question-decided = Every later agent is told your answer.
cli-question-run-goes-on = The run goes on.
cli-question-from-feature = Question { $id } from { $tag }: { $why }
cli-question-from-setup = Question { $id } from the project's set-up: { $why }
cli-question-expires = denied at { $at } if unanswered
cli-question-reach = reach { $host }
cli-question-call = call { $tool } of { $server } with { $input }
cli-question-read = read { $path }
cli-question-run = run { $command }
cli-question-edit =
    edit { $paths }
    { $diff }
cli-question-allowed-once = Allowed once.
cli-question-allowed-for-project = Allowed for this project. `sereno grants` lists what is.
cli-question-denied = Denied.
cli-question-revoked = Revoked grant { $grant }.
cli-question-no-grants = Nothing is granted.
cli-question-denied-host = You denied { $host }. To take that back: sereno grants --ask-again { $host }
cli-question-asks-again = You will be asked when something next tries { $host }.

cli-review-no-change = { $tag } has changed no file.
cli-review-binary = { $path }: binary, not shown
cli-review-too-large = { $path }: +{ $added } -{ $removed }, too large to show
cli-review-nothing-new = There is nothing new to accept.
cli-review-accepted = Accepted { $ids } onto { $base }.
cli-review-displaced = { $ids } left Sereno's branch, to come back with a later run.
cli-review-would-remove = This would take { $ids } off { $branch }.
cli-review-would-displace = { $ids } would go with it, to be checked again once it is back.
cli-review-go-on = Go on?
cli-review-removed-during-run = Took { $ids } off { $branch }. The run goes on from here.
cli-review-removed = Took { $ids } off { $branch }. `sereno run` goes on from here; `sereno undo` takes this back.
cli-review-put-back = Put { $ids } back on { $branch }.
cli-review-pushed = Pushed { $branch } to { $remote }.
cli-review-no-pull-request = `gh` opened no pull request. Open one yourself, with `sereno report` as its text.
cli-review-wrote = Wrote { $path }
cli-review-unconfined-shell = This shell is outside the sandbox, and what you change here is not handed in. `exit` leaves it.
cli-review-taken-over = { $tag } is yours. Edit its files, commit nothing, then: sereno hand-back { $id }
cli-review-handed-back = { $tag } is handed back. `sereno run` checks and reviews it.
cli-review-before-building = Before building
cli-review-attempt = Attempt { $n }
cli-review-how-to-clear = Once that work is real, withdraw this with `sereno clear { $id }`.
cli-review-implementer-report = The implementer's own account
cli-review-withdrawn = (withdrawn) { $text }
cli-review-tree = code version { $id }
cli-review-timed-out = ended at its deadline
cli-review-exit = exit { $status }
cli-review-counts = { $passed } passed, { $failed } failed, { $skipped } skipped
cli-review-output-cut = (--output shows what comes before)

cli-forget-gone = { $root } (its repository is no longer there)
cli-forget-goes-and-stays =
    Goes
    {"  "}Sereno's record of it: the plan's progress, evidence, transcripts, schedule and what you allowed in runs
    {"  "}Its package caches, its browser logins, and the worktrees whose work is in git

    Stays
    {"  "}The repository with every branch and ref, and config.toml
cli-forget-unaccepted = { $ids }, not accepted: `git merge { $branch }` brings that work in
cli-forget-kept-in = Drafts, hidden tests, your own checkouts and any unsaved work, in { $folder }
cli-forget-spending = This month's spending of { $spent }, which counts towards the monthly budget
cli-forget-confirm = Forget it?
cli-forget-done = It is forgotten.

cli-setup-found-cli = { $name }: { $title }, at { $program }
cli-setup-found-server = { $name }: { $title }, with { $models }
cli-setup-none-found = No agent CLI or local model server was found.
cli-setup-signed-in = { $name } is signed in.
cli-setup-agent =

    {"    "}roles  { $roles }
    {"    "}{ $access }
    {"    "}bills  { $billing }
    {"    "}cap    { $cap }
cli-setup-no-roles = none
cli-setup-login-missing = login  missing; sign in with `sereno agent login { $name }`
cli-setup-own-login = login  its own
cli-setup-key-not-needed = key    not needed
cli-setup-key-missing = key    missing; store it with `sereno key set { $name }`
cli-setup-key-in-keychain = key    in the keychain
cli-setup-key-in-environment = key    from the environment
cli-setup-key-from-command = key    from its `key_command`
cli-setup-key-in-memory = key    in memory, until the background process leaves
cli-setup-settings-file = Settings are in { $file }
cli-setup-secret-prompt = The { $what } for { $name } (not shown):
cli-setup-secret-not-text = stdin is not text of at most { $kib } KiB
cli-setup-key-removed = No key is stored for { $name } now.
cli-setup-key-held = The key for { $name } is in memory until the background process leaves, 10 minutes after its last run or client.
cli-setup-key-stored = The key for { $name } is in the keychain.
cli-setup-browser-sign-in = Sign in to the sites that agents need, then close the browser.
cli-setup-browser-signed-in = This project's agents get those logins, for the hosts that you have allowed.
cli-setup-browser-on = Agents have a browser.
cli-setup-browser-off = Agents have no browser.
cli-setup-sandbox-works = The sandbox works here.
cli-setup-no-sandbox = No sandbox can be had here: { $why }
cli-setup-sandbox-waived =
    You have chosen to go without where none can be had: agents and checks then have all your rights.
    `sereno sandbox --require` takes that back.
cli-setup-sandbox-required = No run starts until that is fixed, or until you choose `sereno sandbox --go-without`.
cli-setup-per-run = { $budget } a run
cli-setup-per-feature = { $limit } a feature
cli-setup-per-month = { $budget } for all projects, of which { $spent } is spent, not counting unknown costs
cli-setup-per-session = { $turns } a session
cli-setup-stall = { $span } with no file changed
cli-setup-webhook-added = The address of { $name } is in the keychain.
cli-setup-webhook-removed = Removed { $name }.
cli-setup-webhook-tested = { $name } took a message.
cli-setup-no-webhooks = No webhook is set up.

cli-doctor-trying = Trying the agents and the project's commands in a worktree. Each agent gets one small request.
cli-doctor-fix = fix: { $fix }
cli-doctor-not-signed-in = { $agent } is not signed in
cli-doctor-sign-in = `sereno agent list` says how to sign in
cli-doctor-no-key = { $agent } has no key
cli-doctor-store-key = store it with `sereno key set { $name }`
cli-doctor-not-tried = { $agent } was not tried
cli-doctor-run-in-repository = run `sereno doctor` inside a repository

cli-try-starting = Starting the product in the sandbox, in { $folder }. Ctrl-C stops it.
cli-try-address = Open { $address }
cli-try-left-running = The product goes on running in the sandbox. `sereno try --stop` stops it.
cli-try-no-port = The product has opened no port yet. It goes on running in the sandbox, and `sereno try --stop` stops it.
cli-try-ended = The product exited with { $code }.
cli-try-stopped = No product is running now.

cli-qa-on = Runs have an agent use the product after each milestone and at their end.
cli-qa-off = Runs no longer have an agent use the product. `sereno qa` still does.
cli-qa-joining = The run that is going will use the product as soon as it has a free job.
cli-qa-working = An agent is using the product
cli-qa-ended = Journeys: { $working } working, { $failing } failing
cli-qa-kept-back = To leave an agent time and money to use the product, features stop at { $until } and at { $usd }.
cli-qa-no-journey = The last attempt to use the product fell short. { $why }
cli-qa-none-yet = No agent has used the product yet. `sereno qa` has one do so.
cli-qa-outdated = The branch has changed since these journeys.
cli-qa-saw = Seen: { $saw }
cli-qa-screenshots = Screenshots, which the app shows: { $names }
cli-value-rate = give dollars for a million tokens, such as 3 or 0.25
cli-value-price = give two to four amounts with spaces between them, such as 3 15 or 3 15 0.3 3.75
cli-value-tokens = give a whole number of tokens above zero, such as 5000000
cli-setup-no-agents = No agent is set up.
cli-setup-tokens-per-run = { $tokens } a run, for models with no price
cli-price-unused = no agent uses it
cli-price-rates = { $rates }, for a million tokens
cli-price-token-cap = A run may use { $tokens } tokens of models that have no price.
cli-price-unpriced = No price is known for { $model }, so a budget in dollars cannot limit it.
cli-price-ask-price = Dollars for a million tokens, as INPUT OUTPUT [CACHE_READ [CACHE_WRITE]], or Enter for a token cap instead:
cli-price-ask-cap = Tokens that each run may use of models with no price [{ $tokens }]:
cli-setup-default-effort = Every role has its default effort.
cli-plan-spec-legend = RF-1 and the like number the requirements (RNF: non-functional ones). “(PRD 4-6)” names the lines of your PRD that a passage comes from.
cli-review-failed-as-it-had-to = exit { $status }, as it had to fail
