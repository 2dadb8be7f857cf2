failure-could-not = could not { $doing }: { $cause }
failure-hint = hint: { $hint }
failure-file-read = read { $path }
failure-file-write = write { $path }
failure-file-make = make { $path }
failure-file-open = open { $path }
failure-file-move = move { $path }
failure-file-remove = remove { $path }
