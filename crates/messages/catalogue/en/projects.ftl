projects-terminal-closed = this terminal is closed
projects-make-temporary-folder = make a temporary folder
projects-not-full-path = "{ $path }" is not a full path
projects-not-full-path-hint = start it with / or ~/
projects-path-not-utf8 = the path { $path } is not UTF-8
projects-unknown-folder = no project is known at { $path }
projects-inside-repository = it is inside the repository { $path }; name that to forget it
projects-gone-folders = these projects' folders are gone: { $gone }
