ui-gate-allow-web = May read the web, this once
ui-gate-ask-for-a-change = Ask for a change
ui-gate-change-placeholder = Tell the planner what to change
ui-gate-compare = Compare…
ui-gate-compare-title = The new version (−) and yours (+)
ui-gate-conflict-help = Your edits are still here, and nothing is saved until you choose.
ui-gate-drafting-help = It goes on if you close the window · { $cost } so far
ui-gate-keep-both = Keep both
ui-gate-merge-conflict = Both versions change the same lines
ui-gate-merge-conflict-hint = Compare them, and choose one.
ui-gate-no-feature-is-affected = No feature is affected
ui-gate-only-mine = Only mine
ui-gate-only-the-new-version = Only the new version
ui-gate-planner-stopped = The planner stopped before it had finished
ui-gate-key-replaced = The new key is saved. Try again to use it.
ui-gate-starting-the-planner = Starting the planner
ui-gate-this-affects = This affects
ui-gate-writing-plan = The planner is writing the plan
ui-gate-writing-spec = The planner is writing the spec
ui-gate-go-to-my-edits = Go to my edits
ui-gate-unsaved-spec = You have unsaved edits to the spec
ui-gate-unsaved-plan = You have unsaved edits to the plan
ui-gate-unsaved-help = Agents work from the version that you approved, without these edits.
ui-gate-show-on-the-board = Show on the board
ui-gate-open-tasks =
    { $n ->
        [one] A task is not built yet
       *[other] { $n } tasks are not built yet
    }
ui-gate-saved-not-approved = Saved, and not approved yet
ui-gate-saved-not-approved-help = Your edits bring new warnings. Read them, then approve again.
ui-gate-demo-takes-no-changes = The demo's planner is a recording, so it takes no change requests. Your own edits are kept, but the agents build what was recorded.
ui-gate-resolve-conflict-first = First choose which version to keep
ui-gate-nothing-to-save = There are no unsaved edits
ui-gate-type-a-change-first = First type what to change
ui-gate-read-it = Read it
ui-gate-spec-not-approved = The spec is not approved, so nothing new in it is built yet
ui-gate-plan-not-approved = The plan is not approved, so nothing new in it is built yet
