ui-plan-about-time = about { $time }
ui-plan-add-a-check = Add a check
ui-plan-add-a-feature = Add a feature
ui-plan-add-a-glob = Add a glob
ui-plan-add-a-host = Add a host
ui-plan-add-a-target = Add a target
ui-plan-affected = Affected
ui-plan-after-dependencies = after { $ids }
ui-plan-approve-plan = Approve plan
ui-plan-ask-to-split = Have the planner split it
ui-plan-back-to-the-board = Back to the board
ui-plan-built = Built
ui-plan-changed-since-approval = The plan has changed since you approved it
ui-plan-changes-title = Since you approved the plan
ui-plan-check-label = Check: the command that must pass
ui-plan-chore = chore
ui-plan-command-of-target = Command of target { $n }
ui-plan-commands = Commands
ui-plan-commands-help = Approving the plan lets Sereno run these, and each feature's check.
ui-plan-earlier-checks = Checks of earlier plans
ui-plan-covers-requirements = Covers requirements
ui-plan-criteria-count =
    { $n ->
        [one] { $n } criterion
       *[other] { $n } criteria
    }
ui-plan-depends-on = Depends on
ui-plan-description = Description
ui-plan-discard-edits = Discard edits
ui-plan-docs = docs
ui-plan-edit-conflict = The plan changed while you were editing it
ui-plan-estimate = Estimate
ui-plan-estimate-basis =
    { $n ->
        [one] From the one feature built so far.
       *[other] From the { $n } features built so far.
    }
ui-plan-estimate-default = At 25 minutes each, one after the other. Later estimates go by the features built so far.
ui-plan-feature = feature
ui-plan-feature-count =
    { $n ->
        [one] { $n } feature
       *[other] { $n } features
    }
ui-plan-feature-list = Features, in the order of building
ui-plan-features-left =
    { $n ->
        [one] 1 feature left
       *[other] { $n } features left
    }
ui-plan-fix = fix
ui-plan-hosts-help = Reachable besides those that your package managers use.
ui-plan-it-may-simulate = It may simulate: { $text }
ui-plan-junit-help = A glob for the reports that checks write.
ui-plan-kind = Kind
ui-plan-move-down = Move { $name } down
ui-plan-move-up = Move { $name } up
ui-plan-moved-to = { $id } is now in place { $n }
ui-plan-name-of-target = Name of target { $n }
ui-plan-no-check = No check
ui-plan-oversized = It looks too big for one session.
ui-plan-package-needs-help = Folders whose changes are checked here too, besides those that its manifest names.
ui-plan-prepares-each-work-tree = Prepares each worktree.
ui-plan-project-check = Project check { $n }
ui-plan-refactor = refactor
ui-plan-remove-feature = Remove { $name }
ui-plan-remove-project-check = Remove project check { $n }
ui-plan-remove-target = Remove target { $n }
ui-plan-see-what-changed = See what changed
ui-plan-services-help = Starts before a run, with all your rights.
ui-plan-skips-tests-first = skips tests-first
ui-plan-split-feature = Split { $name }
ui-plan-start-help = Runs the product in the sandbox, for you to try and for an agent to use.
ui-plan-targets-help = Measured once every feature is built.
ui-plan-test-files = Test files
ui-plan-test-files-help = Globs, in place of the usual conventions.
ui-plan-tests-first = tests first
ui-plan-uncovered = No feature covers { $ids }
ui-plan-uncovered-help = What no feature covers is not built. Add a feature, or ask the planner to.
ui-plan-unnamed = Unnamed
ui-plan-verify-help = Must pass after every feature, besides the feature's own check.
ui-plan-warnings = Worth a look before you approve
ui-plan-more-findings = { $n } more
ui-plan-propose-checks = Have the planner propose them
ui-plan-unchecked =
    { $n ->
        [one] One feature has no check
       *[other] { $n } features have no check
    }
ui-plan-unchecked-help = A check is the command that must pass once the feature works. Open a feature to type one.
ui-plan-problems = The plan cannot be approved like this
ui-plan-fix-problems-first = First fix the plan's problems
ui-plan-already-approved = This plan is approved, and you have not edited it
ui-plan-criteria-label = Criteria, subtasks and details
ui-plan-criteria-help = Its agents are given these along with the description.
ui-plan-criterion = Criterion { $n }
ui-plan-remove-criterion = Remove criterion { $n }
ui-plan-add-a-criterion = Add a criterion
ui-plan-is-built = It is built already. To change it, send it back in Review
ui-plan-is-first = It is first already
ui-plan-is-last = It is last already
