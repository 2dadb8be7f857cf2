doctor-confined = Agents and checks are confined
doctor-sandbox-waived = You chose to run without a sandbox: { $cause }
doctor-port-granted = Port { $port } is granted: agents can change its data, and features are built one at a time
doctor-port-granted-hint = keep nothing there that you cannot lose
doctor-keychain-opens = It opens
doctor-webhooks-locked = No webhook can be told anything: { $cause }
doctor-webhooks-locked-hint = unlock it, or give each webhook an `address_env`
doctor-keychain-not-needed = None can be opened here, and no agent needs one
doctor-demo-needs-no-agent = The demo's answers are recorded, so no agent is called
doctor-agent-gave-no-answer = { $name } started, and { $what }
doctor-agent-gave-no-answer-hint = read its output; a model must be able to call tools
doctor-agent-answers = { $name } answers
doctor-no-result = handed in no result
doctor-no-budget = had no budget
doctor-agent-must-wait = { $name } has to wait: { $cause }
doctor-agent-must-wait-hint = a run waits that out
doctor-agent-failed = { $name }: { $cause }
doctor-nothing-approved = Setup and the project's checks were not tried, since you have approved no command yet
doctor-nothing-approved-hint = approve a plan, then look again
doctor-awaits-skeleton = Setup and the project's checks first apply to the skeleton's result
doctor-setup-works = `{ $command }` works
doctor-no-checks = None is set, so only each feature's own check runs
doctor-no-checks-hint = set `verify` in sereno.toml
doctor-checks-passed =
    { $n ->
        [one] { $n } check passed
       *[other] { $n } checks passed
    }
doctor-free-space = { $gigabytes } GB is free
doctor-free-some-space = free some space: each job has two checkouts with their dependencies
doctor-nothing-uncommitted = There are none
doctor-uncommitted = Agents will not see { $files }
doctor-uncommitted-hint = commit those that they need
doctor-on-battery = On battery, at { $percent }%, and closing the lid can put the machine to sleep
doctor-on-battery-hint = plug it in, and leave the lid open
doctor-plugged-in = Plugged in, but closing the lid can put the machine to sleep
doctor-plugged-in-hint = leave the lid open
doctor-turn-sleep-off = turn automatic sleep off for the night
doctor-kept-awake = The machine will be kept awake
doctor-before-any-change = before any change
