storage-discard-worktree = discard the worktree in { $path }
storage-disk-full = the disk that holds { $path } is full
storage-free-space = free some space, then go on with `sereno run`
storage-retire-worktrees = retire unused worktrees
storage-read-logins = read the browser's saved logins
storage-sign-in-again = sign in to the browser again
