host-make-folder = make the folder { $folder }
host-measure-free-space = measure the free space
host-watch-files = watch files
host-keep-awake = keep the machine awake
host-reach-webhook = reach the webhook

host-expected-variable = expected the name of an environment variable, without its value
host-expected-url = the server's address must be a URL that starts with http:// or https://
host-expected-plain-url = the server's address cannot hold a login or a query; store its key with `sereno key set`
host-expected-full-path = expected a full path, or one that starts with ~/
host-expected-repository-path = expected a path inside the repository, such as .env
host-expected-host = expected a host such as example.com, example.com:8443 or *.example.com, not a URL
host-expected-port = expected a port from 1024 to 65535
host-expected-positive = expected a whole number above zero
host-expected-dollars = expected dollars as a number above zero, such as 25 or 2.5
host-expected-duration = expected a length of time with its unit, such as "90s", "30m" or "1h 30m"
host-expected-size = expected a size with its unit, such as "512 MB" or "8 GB"
host-expected-server-command = a tool server needs a `command`, such as ["my-server", "--stdio"]

host-unexpected-field = is of a kind that takes no `{ $field }`
host-invalid-price = has a `price` that is not an amount of dollars
host-needs-command = needs a `command`, such as ["my-agent", "--yes"]
host-needs-provider = needs a `provider`: anthropic, openai or openai-compatible
host-needs-model = needs a `model`
host-needs-base-url = needs the `base_url` of its server
host-needs-login-files = needs `files` in its `login` that lie inside its config folder, such as ["auth.json"]
host-needs-login-command = has an empty `command` in its `login`

host-not-unicode = the file is not UTF-8 text
host-not-unicode-hint = save it as UTF-8
host-not-toml = config.toml is not valid TOML: { $cause }
host-not-table = a setting that should be a table is not one
host-key-in-file = a key cannot be kept in config.toml
host-key-in-file-hint = delete this line and run `sereno key set NAME`, with the agent's name
host-invalid-agent = the agent `{ $agent }` { $problem }
host-unknown-role = there is no role `{ $role }`
host-unknown-role-hint = use { $roles }
host-unknown-agent = the role `{ $role }` names the agent `{ $agent }`, which is not set up
host-unknown-agent-hint = add [agents.{ $agent }], or name another agent
host-no-agent-for-role = several agents are set up, and none is the { $role }
host-no-agent-for-role-hint = set `default` under [roles] in config.toml
host-misplaced-unconfined = `allow_unconfined` belongs under [sandbox]
host-needs-name-and-model = an agent needs a name and a model
host-needs-address = an OpenAI-compatible agent needs its server's address

host-key-unnamed = the key has no name
host-key-unnamed-hint = give the name of its agent
host-key-empty = the key is empty
host-key-empty-hint = copy the key alone and paste it again
host-key-multiline = the key has more than one line
host-key-multiline-hint = copy the key alone and paste it again
host-key-invalid-character = the key holds a space or a character that no key has
host-key-invalid-character-hint = copy the key alone and paste it again
host-key-too-long = the key is longer than { $most } characters
host-key-too-long-hint = copy the key alone and paste it again
host-key-too-long-for-keychain = the key is too long for this keychain, whose limit is { $most }
host-key-too-long-for-keychain-hint = { $otherwise }
host-keychain-silent = the keychain does not answer; it may be asking for its password
host-keychain-silent-hint = unlock it and try again; or { $otherwise }
host-keychain-absent = this machine has no keychain
host-keychain-absent-hint = { $otherwise }; or start a keychain and run `sereno shutdown`
host-keychain-locked = the keychain is locked
host-keychain-locked-hint = unlock it and try again; or { $otherwise }
host-keychain-broken = the keychain does not work: { $cause }
host-keychain-broken-hint = { $otherwise }; or start a keychain and run `sereno shutdown`
host-keychain-entry-unusable = the keychain's entry for { $name } cannot be used
host-keychain-entry-unusable-hint = delete it in the keychain's own app, then run `sereno key set { $name }`

host-no-home = this user has no home folder
host-no-home-hint = set HOME
host-no-git-for-windows = Git for Windows, whose bash runs every command, is not on the PATH
host-no-git-for-windows-hint = install it with `winget install Git.Git`
host-power-silent = could not keep the machine awake: the system does not answer

host-webhook-scheme = a webhook's address must start with https:// or http://
host-webhook-timeout = could not reach the webhook: it did not answer in { $seconds } s
host-webhook-no-connection = could not reach the webhook: no connection could be made
host-webhook-status = the webhook answered { $status }
host-webhook-status-hint = check its address and its kind

host-server-on-port = Model server on port { $port }

host-correct-line = correct that line and try again
host-avoid-keychain = name a variable with `key_env` in config.toml, or run `sereno key set { $name } --in-memory` to use a key until Sereno quits
