ui-task-a-list-of-bugs = A list of bugs
ui-task-a-loop = A loop
ui-task-a-task = A task
ui-task-as-in-settings = As in Settings
ui-task-as-in-the-run = As in the run
ui-task-back = Back
ui-task-bugs-help = Each bug becomes one fix, which a failing test must reproduce first.
ui-task-bugs-label = Paste a bug list or an issue
ui-task-completion-promise = Word that ends the loop
ui-task-confirm-and-start = Confirm and start
ui-task-folder = Folder
ui-task-folder-help = In a repository with several packages, the one that this is for, such as apps/api.
ui-task-iteration-count =
    { $n ->
        [one] One iteration of your prompt
       *[other] Up to { $n } iterations of your prompt
    }
ui-task-iterations = Iterations
ui-task-iterations-help = The most that it may run.
ui-task-joins-run = It joins the run that is going
ui-task-joins-run-help = It shares that run's budget and supervision. For stricter ones, stop the run first.
ui-task-kind-of-work = Kind of work
ui-task-leave-out = Leave out { $name }
ui-task-looking-at-the-project = Looking at the project…
ui-task-loop-help = Fresh sessions repeat one prompt. An iteration is committed only if the project's checks pass.
ui-task-no-commands = The project has no commands of its own.
ui-task-promise-help = The loop ends once the agent says it and the checks pass.
ui-task-proposing-help = This can take a few minutes if the planner has to read it.
ui-task-sort-out-the-bugs = Sort out the bugs
ui-task-start-the-loop = Start the loop
ui-task-start-the-task = Start the task
ui-task-task-help = One small change, proven like a feature. You approve only its diff.
ui-task-the-prompt-to-repeat = The prompt to repeat
ui-task-what-will-be-built = What will be built
ui-task-type-first = First type what you want done
ui-task-iterations-first = Allow at least one iteration
ui-task-last-request = Your last request was not started
ui-task-show-its-result = Show its result
ui-task-starting = It is being started
