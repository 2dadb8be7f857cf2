workspace-run-passed = `{ $command }` passed
workspace-run-exited = `{ $command }` exited with { $code }
workspace-run-timed-out = `{ $command }` was ended at its deadline, after { $seconds } s
workspace-run-exceeded = `{ $command }` { $limit }
workspace-run-all-passed = { $run } ({ $passed } { $passed ->
        [one] test
       *[other] tests
    } passed)
workspace-run-some-failed = { $run } ({ $failed } failed, { $passed } passed)
workspace-run-failed-tests = Failed: { $tests }
workspace-run-failed = { $what }: { $run }
workspace-run-after-refusal = { $run }, after the sandbox had refused a connection.
workspace-run-tried-to-connect = `{ $command }` tried to connect.
workspace-run-host-needed = a host is needed that the sandbox may not reach yet
workspace-run-local-address = Take care: { $host } is a service on this machine or its network. Agents could read and change its data.
workspace-run-allow-host = allow it in the Inbox or with `sereno answer`, then try again
    .app = allow it in the Inbox, then try again
    .remedy = inbox
workspace-run-host-denied = the project needs { $host }, which you have denied
workspace-run-ask-again = take that back in the Inbox or with `sereno grants --ask-again { $host }`, then try again
    .app = take that back in the Inbox, then try again
    .remedy = inbox
workspace-run-network-down = The network is down: { $run }

workspace-submodule-edits-kept = Changes in the submodule { $path } were left out. To take them, run `git -C { $path } cherry-pick { $commit }`, and commit the submodule.
    .app = Changes in the submodule { $path } were left out. To take them, cherry-pick its commit { $commit } in your editor or git client, and commit the submodule.
workspace-submodule-files-kept = Files in the submodule { $path }, which is not initialised, were left out. `git show { $commit }` shows them.
    .app = Files in the submodule { $path }, which is not initialised, were left out. They are kept in the commit { $commit }.

workspace-access-in-sandbox = the sandbox withholds something that the project's commands name
workspace-access-failed = `{ $command }` failed, and names something of yours that the sandbox withholds.
workspace-access-withheld = It may need to { $what }.
workspace-access-offer = { $said } Grant that in the Inbox or with `sereno answer { $question } project`; deny it if the cause is another.
    .app = { $said } Grant that, or deny it if the cause is another.
workspace-access-agents-get-it = A grant applies to agents as well.
workspace-access-login = Agents could read that token, and publish to { $host } if it allows that. A read-only token is safer.
workspace-access-holds = Take care: { $path } { $what }. Agents could read that, and send it to any allowed host.
workspace-access-writable = Take care: agents could change or delete all in { $path }, including programs that you later run yourself.
workspace-access-service = Take care: agents could use the service on port { $port } and change its data.
workspace-access-secret-variable = Take care: { $name } holds a secret. Agents could read it, and send it to any allowed host.

workspace-credentials-ssh-keys = is where your SSH keys are kept, which log in to your servers and repositories
workspace-credentials-passwords = is where your passwords or private keys are kept
workspace-credentials-cloud-logins = is where your logins to cloud services are kept
workspace-credentials-tokens = is where your access tokens may be kept
workspace-credentials-browser-data = is where your apps and browsers keep their data and logins
workspace-credentials-perhaps = may hold keys or passwords

workspace-doing-copy = copy { $path } for the worktrees
workspace-doing-read-junit = read `junit` in sereno.toml
    .app = read the plan's pattern for JUnit files
    .remedy = edit-plan
workspace-doing-search = look through { $path }
workspace-doing-clear-check-tree = clear the checkout that checks run in
workspace-doing-hide-held-out = hide the hidden tests
workspace-doing-make-scratch = make a scratch folder
workspace-doing-clear-unfinished = clear unfinished tests
workspace-doing-encode-tests = encode the tests to save them
workspace-doing-read-tests = read the saved tests

workspace-hint-create-copied = create it, or take it out of `copy` in config.toml
    .app = create it, or take it off the files that Settings copies for the sandbox
    .remedy = settings-sandbox

workspace-storage-discard-worktree = discard the worktree in { $path }
workspace-storage-disk-full = the disk that holds { $path } is full
workspace-storage-free-space = free some space, then go on with `sereno run`
    .app = free some space, then start a run
workspace-storage-retire-worktrees = retire unused worktrees
workspace-storage-read-logins = read the browser's saved logins
workspace-storage-sign-in-again = sign in to the browser again
workspace-access-mutants = Broken code may delete or damage whatever it can reach. Until you allow it, the strength of the tests is not measured.
