executor-key-needed = a command that changes something needs a key
executor-shutting-down = the background process is shutting down
executor-shutting-down-hint = try again
executor-busy = the background process is at work
executor-project-busy = another command is at work on this project
executor-project-busy-hint = try again once it has finished
executor-not-open = project { $id } is not open
executor-not-open-hint = open its folder again
executor-no-rework = no feature waits to be built again

executor-projects-terminal-closed = this terminal is closed
executor-projects-make-temporary-folder = make a temporary folder
executor-projects-not-full-path = "{ $path }" is not a full path
executor-projects-not-full-path-hint = start it with / or ~/
executor-projects-path-not-utf8 = the path { $path } is not UTF-8
executor-projects-unknown-folder = no project is known at { $path }
executor-projects-inside-repository = it is inside the repository { $path }; name that to forget it
executor-projects-gone-folders = these projects' folders are gone: { $gone }
