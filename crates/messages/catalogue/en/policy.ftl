policy-read-only-role = the { $role } role changes no files in the worktree; put what should change in your result, and write scratch files under /tmp with a shell command
policy-outside-tree = { $path } is outside the worktree; give a path inside it, relative to its top folder
policy-git-path = { $path } belongs to git, which is read-only here; change only the project's own files
policy-system-path = { $path } is outside the worktree and read-only; write in the worktree or under /tmp
policy-no-privileges = { $program } is not available: the sandbox grants no more rights. Install into the project (a virtual environment, node_modules), or name the missing system package in your result
policy-kills-by-name = stopping processes by name or port can hit ones that are not yours; keep the id of what you start (`server & pid=$!`) and use `kill $pid`
policy-git-alias = a git alias hides what it runs; use the git command itself
policy-git-writes = `git { $verb }` is not allowed, because git is read-only here: { $instead }
policy-too-long = the command is longer than 128 KiB; write long text to a file first
policy-has-nul = the command holds a NUL character, which bash cannot be given; write it as \0
policy-too-complex = the command is too deeply nested to be checked; split it into simpler ones
policy-invalid-syntax = the command could not be read as bash: { $cause }; correct it, or write it to a script and run that
policy-not-checked = the command could not be checked: { $cause }; try it again

policy-edit-instead = it could discard work. To undo a change, edit the file; `git show HEAD:path` prints it as it was
policy-use-plain-tools = use plain mv or rm
policy-apply-to-files = apply the patch to the files alone
policy-leave-uncommitted = Sereno commits your work itself, so leave your changes in the files

policy-parser-gave-up = the parser gave up
policy-unclosed-substitution = a $( is never closed
policy-invalid-descriptor = { $number } is not a file descriptor

policy-sudo-dropped = sudo was dropped: the sandbox has none, and this needs none
policy-watch-dropped = { $option } was dropped: with it the command would never end

policy-approve-edit = in supervised mode, each edit needs your approval
policy-approve-command = in supervised mode, each command needs your approval
policy-approve-tool-call = in supervised mode, each tool call needs your approval
