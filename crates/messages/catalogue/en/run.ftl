run-not-blocked = feature { $id } is not blocked
run-not-blocked-hint = to have a completed feature built again, reject it with a note
run-taken-over = feature { $id } is in your hands
run-taken-over-hint = hand it back with `sereno hand-back`
run-holds-nothing = feature { $id } holds nothing back
run-no-admission = feature { $id } has no admission of simulated or missing work
run-empty-note = the message is empty
run-no-question = feature { $id } has no open question
run-no-suggestion = its agent suggested no answer, so give one
run-not-approved = feature { $id } is not approved yet
run-not-approved-hint = edit it in the plan
run-completed = feature { $id } is completed
run-completed-hint = send it back with `sereno reject`
run-no-task = there is nothing to do
run-no-task-hint = keep at least one change
run-run-is-unsupervised = a run is going, and it does not ask before each command
run-run-may-spend-more = a run is going, and it may spend { $left } more, which is over your budget of { $budget }
run-run-may-last-longer = a run is going, and it may go on past your stop time
run-run-would-not-wait = a run is going, and it would not wait for your start time
run-run-has-other-counts = a run is going, and it would not keep to your number of features or jobs
run-join-or-wait = nothing was added; leave that option out to join the run, or start this once the run has stopped
run-question-closed = question { $question } is not open: it was answered, or it expired
run-question-closed-hint = `sereno answer` lists the open ones
run-asks-for-fewer =
    question { $question } asks for { $n ->
        [one] { $n } permission
       *[other] { $n } permissions
    }
run-no-grant = there is no grant { $grant }
run-no-grant-hint = `sereno grants` lists them
run-no-work = feature { $id } has no work yet
run-prepare-checkout = prepare { $path }
run-not-taken-over = you have not taken feature { $id } over
run-fix-baseline = fix it and commit, or have it fixed first with `sereno run --mend`
run-feature-left-out = Sereno could not go on with feature { $id }: { $cause }
run-feature-failed = Sereno could not go on with it: { $cause }
run-night-did-not-start = Tonight's run did not start
run-git-locked = Git is locked by { $path }. If no git is running, delete that file
run-machine-problem = Trouble with the repository or the machine: { $cause }
run-work-branch-checked-out = the work branch { $branch } is checked out, and a run would change your files
run-work-branch-checked-out-hint = go back with `git switch { $base }`
run-gate-not-approved = the { $gate } is not approved yet
run-gate-not-approved-hint = read it with `sereno show { $gate_name }`, then `sereno approve { $gate_name }`
run-no-run = no run is going
run-keeps-blocking = { $blocked } features in a row were blocked
run-keeps-blocking-hint = look for a cause that they share with `sereno log ID`; `sereno run` goes on with the others
run-baseline-fails = the project fails before any change, so nothing was spent
