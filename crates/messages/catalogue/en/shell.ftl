shell-keeps-ending = the background process keeps ending
shell-keeps-ending-hint = see the diagnostics in Settings, then carry on from the board
    .remedy = settings-app
shell-not-local = only a page on this machine can be opened, and { $address } is not one
shell-no-browser = the browser did not open
shell-no-browser-hint = open { $address } in your browser yourself

shell-open = Open Sereno
shell-pause = Pause
shell-resume = Resume
shell-stop = Stop
shell-quit = Quit (a run goes on)
shell-command-failed = That did not work
shell-resume-failed = The run could not go on
shell-choose-file = Choose a PRD or a plan
shell-choose-folder = Choose the project's folder

shell-doing-send = send the command
shell-doing-ask-for-file = ask for a file
shell-doing-open-browser = open the browser
shell-doing-read-autostart = read what starts at login
shell-doing-change-autostart = change what starts at login
