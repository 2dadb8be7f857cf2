ui-session-no-activity = No activity is recorded. If the agent printed anything, it is under Terminal.
ui-session-no-output = No output.
ui-session-note = note
ui-session-says = says
ui-session-show-earlier =
    { $n ->
        [one] Show the earlier line
       *[other] Show more of { $n } earlier lines
    }
ui-session-terminal-ended = The program ended with status { $exit }.
ui-session-terminal-keys = Ctrl+Shift+C copies, Ctrl+Shift+V pastes, and Shift+Tab leaves the terminal.
ui-session-terminal-opening = Getting it ready. A project's setup can take a while.
ui-session-verb-edit = edit
ui-session-verb-read = read
ui-session-verb-run = run
ui-session-verb-write = write
