backup-encode = encode the plan
backup-read = read { $path }
