engine-run-not-blocked = feature { $id } is not blocked
engine-run-not-blocked-hint = to have a completed feature built again, reject it with a note
engine-run-taken-over = feature { $id } is in your hands
engine-run-taken-over-hint = hand it back with `sereno hand-back`
    .app = hand it back first
    .remedy = board
engine-run-holds-nothing = feature { $id } holds nothing back
engine-run-no-admission = feature { $id } has no simulated or missing work
engine-run-empty-note = the message is empty
engine-run-no-question = feature { $id } has no open question
engine-run-no-suggestion = its agent suggested no answer, so give one
engine-run-not-approved = feature { $id } is not approved yet
engine-run-not-approved-hint = edit it in the plan
    .remedy = edit-plan
engine-run-completed = feature { $id } is completed
engine-run-completed-hint = send it back with `sereno reject`
    .app = send it back in Review
    .remedy = review
engine-run-no-task = there is nothing to do
engine-run-no-task-hint = keep at least one change
engine-run-run-is-unsupervised = a run is going, and it does not ask before each command
engine-run-run-may-spend-more = a run is going, and it may spend { $left } more, which is over your budget of { $budget }
engine-run-run-may-last-longer = a run is going, and it may go on past your stop time
engine-run-run-would-not-wait = a run is going, and it would not wait for your start time
engine-run-run-has-other-counts = a run is going, and it would not keep to your number of features or jobs
engine-run-join-or-wait = nothing was added; leave that option out to join the run, or start this once the run has stopped
engine-run-question-closed = question { $question } is not open: it was answered, or it expired
engine-run-question-closed-hint = `sereno answer` lists the open ones
    .app = the Inbox lists the open ones
engine-run-asks-for-fewer =
    question { $question } asks for { $n ->
        [one] { $n } permission
       *[other] { $n } permissions
    }
engine-run-no-grant = there is no grant { $grant }
engine-run-no-grant-hint = `sereno grants` lists them
    .app = the Inbox lists what you have allowed and denied
    .remedy = inbox
engine-run-not-denied = you have not denied { $host }
engine-run-not-denied-hint = `sereno grants` lists the hosts that you have
    .app = the Inbox lists what you have allowed and denied
    .remedy = inbox
engine-run-no-work = feature { $id } has no work yet
engine-run-prepare-checkout = prepare { $path }
engine-run-not-taken-over = you have not taken feature { $id } over
engine-run-fix-baseline = fix it and commit, or have it fixed first with `sereno run --mend`
    .app = fix it and commit, or have an agent fix it first
engine-run-feature-left-out = Sereno could not go on with feature { $id }: { $cause }
engine-run-feature-failed = Sereno could not go on with it: { $cause }
engine-run-night-did-not-start = Tonight's run did not start
engine-run-git-locked = Git is locked by { $path }. If no git is running, delete that file
engine-run-machine-problem = Trouble with the repository or the machine: { $cause }
engine-run-work-branch-checked-out = Sereno's branch { $branch } is checked out, and a run would change your files
engine-run-work-branch-checked-out-hint = go back with `git switch { $base }`
    .app = switch back to { $base } in your editor or git client
    .remedy = try-again
engine-run-gate-not-approved = the { $gate } is not approved yet
engine-run-gate-not-approved-hint = read it with `sereno show { $gate_name }`, then `sereno approve { $gate_name }`
    .app = read it and approve it first
    .remedy = board
engine-run-no-run = no run is going
engine-run-keeps-blocking = { $blocked } features in a row were blocked
engine-run-keeps-blocking-hint = look for a cause that they share with `sereno log ID`; `sereno run` goes on with the others
    .app = open them on the board and look for a cause that they share; the next run goes on with the others
    .remedy = board
engine-run-baseline-fails = the project fails before any change, so nothing was spent

engine-doctor-confined = Agents and checks are confined. Temporary files, sockets, loopback and the proxy work, and your home is hidden
engine-doctor-browser-runs = The browser renders a page
engine-doctor-server-answers =
    { $n ->
        [one] `{ $name }` answers, with { $n } tool
       *[other] `{ $name }` answers, with { $n } tools
    }
engine-doctor-context-size = Ollama gives { $model } a context of { $tokens } tokens
engine-doctor-context-too-small = Ollama gives { $model } a context of only { $tokens } tokens, and drops the task from a longer conversation
engine-doctor-context-unknown = Ollama does not say how much context { $model } has: the model is not loaded, or Ollama is old
engine-doctor-context-unknown-hint = run `ollama run { $model } ""` and look again; agents need { $advised } tokens
    .remedy = command
engine-doctor-raise-in-ollama = restart Ollama with OLLAMA_CONTEXT_LENGTH={ $advised }, or raise the context length in its app's settings
engine-doctor-raise-in-modelfile = the model sets its own size: make a copy with `ollama create`, from a Modelfile with `FROM { $model }` and `PARAMETER num_ctx { $advised }`
engine-doctor-choose-larger-model = this model takes at most { $most }: choose one that takes { $advised }, and restart Ollama with OLLAMA_CONTEXT_LENGTH={ $advised }
engine-doctor-sandbox-waived = You chose to run without a sandbox: { $cause }
engine-doctor-port-granted = Port { $port } is granted: agents can change its data, and features are built one at a time
engine-doctor-port-granted-hint = keep nothing there that you cannot lose
engine-doctor-keychain-opens = It opens
engine-doctor-webhooks-locked = No webhook can be told anything: { $cause }
engine-doctor-webhooks-locked-hint = unlock it, or give each webhook an `address_env`
    .app = unlock your keychain
engine-doctor-keychain-not-needed = None can be opened here, and no agent needs one
engine-doctor-demo-needs-no-agent = The demo's answers are recorded, so no agent is called
engine-doctor-agent-gave-no-answer = { $name } started, and { $what }
engine-doctor-agent-gave-no-answer-hint = read its output; a model must be able to call tools
engine-doctor-agent-answers = { $name } answers
    .app = `{ $name }` answered a test request
engine-doctor-no-result = handed in no result
engine-doctor-no-budget = had no budget
engine-doctor-agent-must-wait = { $name } has to wait: { $cause }
engine-doctor-agent-must-wait-hint = a run waits that out
engine-doctor-agent-failed = { $name }: { $cause }
engine-doctor-nothing-approved = Setup and the project's checks were not tried, since you have approved no command yet
engine-doctor-nothing-approved-hint = approve a plan, then look again
    .remedy = board
engine-doctor-awaits-skeleton = Setup and the project's checks are first tried once the first feature has set the project up
engine-doctor-setup-works = `{ $command }` works
engine-doctor-no-checks = None is set, so only each feature's own check runs
engine-doctor-no-checks-hint = set `verify` in sereno.toml
    .app = add a project check to the plan's commands, and approve the plan
    .remedy = edit-plan
engine-doctor-checks-passed =
    { $n ->
        [one] { $n } check passed
       *[other] { $n } checks passed
    }
engine-doctor-free-space = { $gigabytes } GB is free
engine-doctor-free-some-space = free some space: each job has two checkouts with their dependencies
engine-doctor-git-is-ready = Nothing needs fixing
engine-doctor-no-identity = Git lacks your user.name or user.email, so commits will carry Sereno's own
engine-doctor-no-identity-hint = run `git config --global user.name NAME` and `git config --global user.email ADDRESS`
    .app = to have yours on them, set your name and email in your editor or git client
    .remedy = try-again
engine-doctor-behind-upstream =
    { $base } is { $n ->
        [one] { $n } commit
       *[other] { $n } commits
    } behind { $upstream }, so agents will build on older code
engine-doctor-behind-upstream-hint = run `git pull` on { $base }
    .app = to build on the newest commits, pull { $base } in your editor or git client
    .remedy = try-again
engine-doctor-empty-submodules = These submodules are not initialised, so they are empty for agents and checks: { $paths }
engine-doctor-empty-submodules-hint = run `git submodule update --init --recursive`
    .app = if the project needs them, initialise them in your editor or git client
    .remedy = try-again
engine-doctor-nothing-uncommitted = There are none
engine-doctor-uncommitted = Agents will not see { $files }
engine-doctor-uncommitted-hint = commit those that they need
    .remedy = try-again
engine-doctor-on-battery = On battery, at { $percent }%, and closing the lid can put the machine to sleep
engine-doctor-on-battery-hint = plug it in, and leave the lid open
engine-doctor-plugged-in = Plugged in, but closing the lid can put the machine to sleep
engine-doctor-plugged-in-hint = leave the lid open
engine-doctor-turn-sleep-off = turn automatic sleep off for the night
engine-doctor-may-sleep = The machine may go to sleep during the run, and nothing is built while it sleeps ({ $cause })
engine-doctor-kept-awake = The machine will be kept awake
engine-doctor-before-any-change = before any change

engine-limits-stops-before-start = the stop time is not after the start
engine-limits-no-budget = the budget must be above zero
engine-limits-zero-count = jobs and features start at 1

engine-recovery-planner-interrupted = the planner was interrupted
engine-recovery-planner-interrupted-hint = start it again with `sereno redraft`
    .app = try again
    .remedy = try-again
engine-recovery-was-paused = it was paused when the background process ended
engine-recovery-was-paused-hint = go on with `sereno run`
    .app = carry on when you are ready

engine-run-no-start = the project has no `start` command
engine-run-no-start-hint = add one to the plan's commands, or to sereno.toml, such as start = "npm run dev"
    .app = add a Start command to the plan's commands, such as npm run dev
    .remedy = edit-plan
engine-run-run-is-closing = the run is about to end
engine-run-run-is-closing-hint = try again once it has ended
    .remedy = try-again

engine-qa-no-time = The run's stop time came first.
engine-qa-no-money = The budget was used up.
engine-qa-setup-failed = The product could not be installed: { $run }.
engine-qa-at-limit = The agent stopped at a limit: { $what }
engine-qa-unusable = The agent's answer held no journey with a `name` and `works`.
engine-qa-partly-unusable = Left out for lack of a `name` or `works`: { $count } of the agent's journeys. Its session shows them, and they may have failed.
engine-unpriced-model = No price is known for { $model }, so the budgets in dollars do not limit it. The run stops at { $tokens } tokens of models with no price.
engine-unpriced-model-hint = give it a price in the app's Settings or with `sereno price set`
    .app = give it a price in Settings
    .remedy = settings-prices
engine-unpriced-agent = { $agent } has reported no cost in dollars, so the budgets in dollars do not limit it. The tokens that it reports count against the run's cap of { $tokens }.
engine-unpriced-agent-hint = check its model's price in the app's Settings or with `sereno price list`
    .app = check its model's price in Settings
    .remedy = settings-prices
