agent-write-codex-settings = write Codex's settings
agent-keep-login = keep the agent's refreshed login
agent-open-relay = open the relay that holds the agent's key

agent-out-of-time = the session ran out of time after { $time }
agent-out-of-turns = the session used all of its { $turns } turns
agent-out-of-context = the session ran out of context
agent-over-sandbox-limit = the session { $exceeded }
agent-repeated-calls = the agent kept repeating the same calls
agent-not-done = it was not done after { $turns } turns
agent-context-full = { $name }'s context is full
agent-own-limit = { $name } reached a limit of its own

agent-prompt-too-long = the prompt alone does not fit in the model's context
agent-prompt-too-long-hint = choose a larger model, or raise the server's context size
    .remedy = agents
agent-unusable-answers = the model gave { $count } unusable answers in a row: { $cause }
agent-unusable-answers-hint = choose a model that is good with tools
    .remedy = agents
agent-each-truncated = each reached the output limit
agent-not-signed-in = { $name } is not signed in
agent-not-signed-in-hint = sign in from Settings, or with `sereno agent login { $name }`
    .app = sign in from Settings
    .remedy = agents
agent-login-withdrawn = { $name } needs an API key: Google no longer lets individuals sign in to Gemini CLI
agent-login-withdrawn-hint = run `sereno agent add { $name } --with-key` and `sereno key set { $name }`; to sign in to an organization's account, export GOOGLE_CLOUD_PROJECT, run `sereno shutdown`, and try again from that shell
    .app = give it an API key in Settings
    .remedy = agents
agent-unknown-sign-in = Sereno does not know how { $name } signs in
agent-unknown-sign-in-hint = give it a `login` in config.toml, or a key with `key_name` and `key_as`
    .app = give it a login command or a key in Settings
    .remedy = agents
agent-was-refused = { $name } was refused: { $cause }
agent-unknown-model = { $name } was refused: { $cause }
agent-unknown-model-hint = check `model` under [agents.{ $name }] in config.toml
    .app = check this agent's model in Settings
    .remedy = agents
agent-must-wait = { $name }: { $cause }
agent-failed = { $name } failed: { $cause }
agent-failed-hint = its session's output has more
agent-declined = { $name } declined the task: { $cause }
agent-declined-hint = reword the feature, or choose another agent
    .remedy = agents
agent-reserve-reached = { $name } has used { $used }% of a limit of its subscription, and `subscription_reserve` keeps { $reserve }% for you
    .app = { $name } has used { $used }% of a limit of its subscription, and your settings keep { $reserve }% for you
agent-turn-interrupted = its turn was interrupted
agent-stop-reason = it stopped for the reason { $reason }
agent-model-rejected = { $name } cannot use its `model`: { $cause }
agent-model-rejected-hint = check [agents.{ $name }] in config.toml
    .app = check this agent in Settings
    .remedy = agents
agent-wrong-version = { $name } speaks version { $version } of the Agent Client Protocol, not 1
agent-wrong-version-hint = check [agents.{ $name }] in config.toml
    .app = check this agent in Settings
    .remedy = agents
agent-idle = { $name } said nothing for { $time }
agent-idle-hint = check its `command` in config.toml
    .app = check this agent's command in Settings
    .remedy = agents
agent-exited-early = { $name } exited with status { $status } before it had finished; { $output }
agent-exited-early-hint = update it, or check its `command` in config.toml; files that it needs go under `read` in [sandbox]
    .app = update it, or check its command in Settings, where you can also let the sandbox read files that it needs
    .remedy = agents
agent-fell-silent = { $name } fell silent before it had finished; { $output }
agent-fell-silent-hint = update it, or check its `command` in config.toml; files that it needs go under `read` in [sandbox]
    .app = update it, or check its command in Settings, where you can also let the sandbox read files that it needs
    .remedy = agents
agent-exited = { $name } exited with status { $status }, and { $problem }; { $output }
agent-exited-hint = fix what its output names; it gets only the variables and hosts listed for it in config.toml
    .app = fix what its output names; it gets only the variables and hosts that Settings lists for it
    .remedy = agents
agent-no-output = it printed nothing
agent-output-ends = its output ends:
    { $end }
agent-empty-command = the agent's command is empty
agent-empty-command-hint = set `command` for it in config.toml
    .app = check this agent's command in Settings
    .remedy = agents
agent-no-result = the agent left no result
agent-result-unreadable = the agent's result could not be read: { $cause }
agent-result-not-object = the agent's result is not a JSON object: { $cause }
agent-asked-to-wait = the agent asked to be tried again later
agent-invalid-retry-at = the agent's retry_at is not a time: { $value }
agent-invalid-retry-at-hint = have it give an RFC 3339 time with an offset, such as 2026-03-28T05:00:00Z

agent-check-key-command = sign in to the cloud's own tool again, or change the `key_command` of { $name }
agent-check-key = check the key, the credit and the model of { $name }; Settings can replace the key
agent-sign-in = sign in from Settings, or with `sereno agent login { $name }`
    .app = sign in from Settings
    .remedy = agents
agent-check-settings = check [agents.{ $name }] in config.toml
    .app = check this agent in Settings
    .remedy = agents
agent-grant-read = check `command` in config.toml, and add what it needs to `read` under [sandbox]
    .app = check its command in Settings, and let the sandbox read what it needs
    .remedy = settings-sandbox
agent-developer-mode = on Windows, a link takes Developer Mode

agent-claude-terms = This is Claude Code's own login. Sereno runs that program unchanged, and never reads its token.
    Anthropic allows a subscription for your own ordinary use. For a team, a service or other people's work, give the agent { $name } an API key instead.
    Runs use up your plan's limits. If you have turned on usage credits, work beyond the limits is billed, up to the run's budget.
    The terms: https://code.claude.com/docs/en/legal-and-compliance
agent-codex-device-code = Codex signs in with a device code, which ChatGPT refuses until you turn it on.
    Before you open the link, enable device code authorization for Codex under Settings, Security in ChatGPT. In a workspace, its admin has to.
    If you cannot, give the agent { $name } an API key instead.
agent-opencode-methods = Choose a method that takes a code or a key, such as "headless": your browser cannot call back into the sandbox.
    Anthropic does not allow a Claude subscription in OpenCode. Use Claude Code for that.
agent-gemini-accounts = Choose Google, sign in to your organization's account, and then type /quit.
    A personal account needs an API key instead, which you can give the agent { $name }.

agent-retrying = { $reason }; trying again in { $delay }
agent-cli-retrying = { $name } is trying again: { $cause }
agent-uses-credits = { $name } is now billed to your usage credits, which count against the budget
agent-resumes = Another attempt: the agent continues its earlier conversation, and is told what to fix
agent-compacting = the conversation is too long; starting a new one from the work so far
agent-model-notes = the model's notes: { $text }
agent-sub-agent-said = the sub-agent said: { $text }
agent-truncated = the answer reached the output limit; none of its calls ran
agent-unreadable-call = a call could not be read: { $cause }
agent-repeating = the model is repeating itself, and is told so
agent-stopped-without-result = the model stopped without handing in a result
agent-late-answer = an answer arrived after the cancel and was not applied
agent-late-result = the result arrived after the cancel and was not applied
agent-did-not-exit = the agent handed in its result but did not exit, and was stopped
agent-server-failed = the tool server { $name } did not start: { $cause }
agent-ran-instead = ran `{ $command }` instead: { $why }
agent-not-allowed = not allowed as it was asked: { $reason }

agent-done = done
agent-call-failed = failed
agent-cancelled = cancelled
agent-lines = { $count } { $count ->
    [one] line
   *[other] lines
}
agent-files = { $count } { $count ->
    [one] file
   *[other] files
}
agent-more-than = over { $shown }
agent-exit = exit { $status }
agent-timed-out = stopped after { $time }
agent-sandbox-ended = interrupted, outcome unknown: the sandbox ended, with all that ran in it
agent-process = process { $id }: { $state }
agent-running = running
agent-stopped = stopped

agent-unknown-tool = there is no tool named { $tool }; the tools are { $tools }
agent-unknown-server-tool = no server has the tool { $tool }
agent-input-not-object = the input of { $tool } was not a JSON object
agent-invalid-input = the input of { $tool } is wrong: { $cause }
agent-finish-not-json = the result is not a JSON object: { $cause }
agent-denied = denied: { $reason }
agent-refused = Refused: { $reason }
agent-run-instead = Refused: { $reason }. Run this instead: { $command }
agent-session-ending = the session is ending
agent-past-end = the file has only { $lines }
agent-no-text = there is no text at { $path }
agent-too-many-processes = { $most } processes are running already; stop one first
agent-unknown-process = there is no process { $id }
agent-no-answer = no answer came in { $time }; the outcome is unknown
agent-server-said = { $cause }. The server said: { $said }
agent-sub-agent-unfinished = The sub-agent did not finish: { $cause }.
agent-no-report = it gave no report
agent-budget-spent = the budget is spent
agent-was-cancelled = it was cancelled
