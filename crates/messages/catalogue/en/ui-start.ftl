ui-start-allow-web = Let the planner read the web, this once
ui-start-allow-web-help = It looks for libraries and tools that already do the job. It can then reach any public host.
ui-start-branch-note = Your branch changes only when you accept.
ui-start-browse = Browse…
ui-start-change = Change
ui-start-choose-a-file = Choose a file…
ui-start-choose-a-file-instead = Choose a file instead…
ui-start-constraints = Constraints
ui-start-create-repository = Create it and go on
ui-start-demo-help = A small project goes from PRD to accepted commits. It needs no key: the model's answers are recorded.
ui-start-drop-a-prd-here = Drop a PRD here
ui-start-dropped-several = You dropped { $n } files
ui-start-dropped-several-help = A plan starts from one, so this is the first of them.
ui-start-folder-placeholder = The full path of a repository, or of a new folder
ui-start-choose-a-prd-folder = Choose a folder…
ui-start-included = With it come: { $files }
ui-start-left-out = The planner will not see these
ui-start-formats = A PRD says what you want built. Markdown, text, Word or PDF, or a plan that you already have
ui-start-import-the-plan = Import the plan
ui-start-just-a-task = Just a task…
ui-start-name-of-the-project = Name of the project
ui-start-no-folder-hint = name your repository, or a new folder to build in
ui-start-no-folder-is-chosen = no folder is chosen
ui-start-no-repository = There is no git repository here yet
ui-start-no-source-error = there is nothing to build from yet
ui-start-no-source-hint = drop a PRD above, or choose or paste one
ui-start-out-of-scope = Out of scope
ui-start-paste-or-type = Paste or type
ui-start-plan-features =
    { $n ->
        [one] A plan of one feature, taken as it is
       *[other] A plan of { $n } features, taken as it is
    }
ui-start-prd-placeholder = What is it for, who uses it, and what must it do?
ui-start-prd-words =
    { $n ->
        [one] A PRD of one word
       *[other] A PRD of { $n } words
    }
ui-start-purpose = Purpose
ui-start-reading = Reading…
ui-start-recent-projects = Recent projects
ui-start-repository-or-new-folder = Repository or new folder
ui-start-see-it-work-first = See it work first
ui-start-set-aside = Set it aside and go on
ui-start-set-aside-help = A new plan sets it aside. What it has built stays on the branch { $branch }.
ui-start-tagline = Approve a spec and a plan tonight. Wake to one tested commit for each feature.
ui-start-template-behaviour = One behaviour a line, with an example of its input and its result.
ui-start-template-constraints = Language, libraries and figures to meet, if you have any in mind.
ui-start-template-purpose = What it is for, and who uses it.
ui-start-try-the-demo = Try the demo
ui-start-unfinished-plan = “{ $title }” is not finished here
ui-start-unusable-file = This file cannot be used
ui-start-use-a-template = Use a template
ui-start-what-it-must-do = What it must do
ui-start-what-shall-we-build = What shall we build?
ui-start-where-to-build-it = Where to build it
ui-start-who-builds-it = Who builds it
ui-start-write-the-spec = Write the spec
ui-start-inside-repository = This empty folder is inside another repository
ui-start-own-repository = Give it a repository of its own
ui-start-enclosing-repository = Build it as part of that repository
