ui-review-accept = Accept
ui-review-accept-all = Accept all
ui-review-accept-all-count = Accept all { $n }
ui-review-accept-feature = Accept { $id }
ui-review-accept-features =
    { $n ->
        [one] Accept { $n } feature
       *[other] Accept { $n } features
    }
ui-review-accept-into = Accept into { $base }
ui-review-accept-some = Accept some…
ui-review-accepted-count =
    { $n ->
        [one] { $n } feature is on { $base }.
       *[other] { $n } features are on { $base }.
    }
ui-review-accepted-into = Accepted { $ids } into { $base }
ui-review-accepted-on-base = Accepted, and on { $base }
ui-review-accepting = Checking the combined result before { $base } changes…
ui-review-all-reviewed = All reviewed
ui-review-also-held = Also passed: { $checks }
ui-review-anything-else = Anything else?
ui-review-as-expected = a failure was expected
ui-review-attempt-count =
    { $n ->
        [one] { $n } attempt
       *[other] { $n } attempts
    }
ui-review-changes-shown = Changes shown
ui-review-choose-a-feature = Choose at least one feature
ui-review-comment-on-the-line = Comment on the line
ui-review-copy-the-address = Copy the address
ui-review-copy-the-path = Copy the path
ui-review-copy-the-text = Copy the text
ui-review-copy-the-title = Copy the title
ui-review-criteria = Acceptance criteria
ui-review-criteria-not-mapped = No tests were matched to these criteria, so Sereno cannot say that they are met.
ui-review-criterion-met =
    { $n ->
        [one] Met, by a passing test:
       *[other] Met, by { $n } passing tests:
    }
ui-review-criterion-untested = No passing test covers this.
ui-review-decision-under-way = Your last decision is still being carried out
ui-review-dependants-go-back = These need it, and go back with it
ui-review-empty-for-now = Nothing to review for now
ui-review-empty-for-now-help = Work that you hand back appears here after a run.
ui-review-empty-help = Each finished feature appears here with its diff and its evidence.
ui-review-ended-at-its-deadline = ended at its deadline
ui-review-evidence-heading = What Sereno ran and saw
ui-review-exit-code = exit { $n }
ui-review-failure-count =
    { $n ->
        [one] { $n } failure along the way
       *[other] { $n } failures along the way
    }
ui-review-features = Features
ui-review-goes-to-base = Goes to { $base }
ui-review-goes-with-prerequisites = Goes to { $base } with { $ids }, which it needs
ui-review-hand-back = Hand back
ui-review-hand-back-and-run = Hand back and run
ui-review-hand-back-help = Once you hand it back, a run checks and reviews your files like an agent's.
ui-review-hand-to-agent = Hand it to an agent
ui-review-key-fold = Fold or unfold the file
ui-review-key-send-back = Send back, with your comments
ui-review-key-viewed = Mark the file as viewed
ui-review-keys-for-reviewing = Keys for reviewing
ui-review-last-comments = You sent it back with
ui-review-left-review =
    { $n ->
        [one] { $n } feature has left Review for now. Its work is kept.
       *[other] { $n } features have left Review for now. Their work is kept.
    }
ui-review-look-first = Look first
ui-review-missed-faults =
    { $n ->
        [one] The tests miss { $n } fault
       *[other] The tests miss { $n } faults
    }
ui-review-missed-faults-help = The code may be right, but read what they missed:
ui-review-missing = Missing
ui-review-more-actions = More actions
ui-review-more-faults = { $n } more
ui-review-needs-a-run = There has been no run yet
ui-review-needs-one-to-review = No feature awaits review
ui-review-needs-two-to-review = Fewer than two features await review
ui-review-next-and-previous-feature = Next and previous feature, with the journeys first
ui-review-next-and-previous-file = Next and previous file
ui-review-next-and-previous-line = Next and previous line
ui-review-no-evidence = No evidence of it is stored on this machine.
ui-review-nothing-reported = Nothing reported
ui-review-nothing-to-review-yet = Nothing to review yet
ui-review-only-the-proven = Only the proven
ui-review-open-pull-request = Open the pull request on your host, with the report as its text.
ui-review-output-of = Output of { $label }
ui-review-prerequisite = Another chosen feature needs it
ui-review-publish = Push for a pull request
ui-review-publish-help = This pushes { $branch }, with all its features, to your remote. If gh is installed, it opens a pull request with the report as its text. { $base } stays as it is.
ui-review-push = Push
ui-review-pushed-to = Pushed { $branch } to { $remote }
ui-review-refused-accept-hint = Nothing was changed. An agent can resolve it, and it comes back for review.
ui-review-requirement-and-evidence = Requirement and evidence
ui-review-reviewer-notes =
    { $n ->
        [one] { $n } reviewer's note
       *[other] { $n } reviewer's notes
    }
ui-review-rework-help = The run builds nothing else, and has the last run's budget and supervision.
ui-review-rework-it-now = Rework it now
ui-review-reworked = Reworked
ui-review-see-file = See { $path }
ui-review-send-back = Send back
ui-review-send-back-button = Send back…
ui-review-send-back-help = It comes off Sereno's branch. A run has an agent change it, and it is proven again.
ui-review-send-back-title = Send back { $name }
ui-review-send-back-with-comments =
    { $n ->
        [one] Send back with { $n } comment
       *[other] Send back with { $n } comments
    }
ui-review-sent-back = Sent back { $ids }
ui-review-sent-back-with = You sent { $id } back with
ui-review-simulated = Simulated
ui-review-since-your-last-look = Since your last look
ui-review-some-unproven = Some of this work is not proven.
ui-review-start-another-plan = Start another plan
ui-review-take-over = Take over
ui-review-take-over-button = Take over…
ui-review-take-over-help = Its work is laid in a folder for your own editor. No agent touches it until you hand it back.
ui-review-take-over-leaves-branch = It leaves Sereno's branch meanwhile.
ui-review-take-over-title = Take over { $name }
ui-review-taken-over = { $id } is in your hands
ui-review-tester-says = The tester says: { $why }
ui-review-the-implementer-says = The implementer says
ui-review-the-rest = The rest
ui-review-the-whole-feature = The whole feature
ui-review-touches-data-or-access = Touches data or access
ui-review-tree = code version
ui-review-try-ended = The product is not running
ui-review-try-ended-help = Its output is below.
ui-review-try-no-start = To start the product with one click, give it a Start command under Edit plan on the board.
ui-review-try-open = Open { $address }
ui-review-try-out-help = This is your own shell, in a checkout of this commit. What you run here has all your rights.
ui-review-try-out-title = Try { $name }
ui-review-try-product = Start the product instead
ui-review-try-running = The product is running
ui-review-try-running-help = Closing this dialog stops it.
ui-review-try-shell = Use a shell instead
ui-review-try-start-again = Start it again
ui-review-try-starting = Starting the product
ui-review-try-starting-help = Your browser opens once it listens on a port. If it has no page, use it below.
ui-review-try-the-app = Try the app
ui-review-undo-needs-no-run = Stop the run first
ui-review-unsent-comments = Comments that you did not send
ui-review-unsent-help = If you accept it, no agent acts on them. They stay beside its diff.
ui-review-unsent-on = You have not sent your comments on { $id }
ui-review-waiting-for-rework = Waiting for rework: { $ids }
ui-review-withdraw = Mark as done
ui-review-withdraw-help = Sereno takes your word that all of this is done. It then no longer keeps the feature from counting as proven, or holds up the features that need it.
ui-review-withdraw-the-admission = Mark as done…
ui-review-withdraw-title = Is all of { $id } real now?
ui-review-withdrawn = Withdrawn: { $text }
ui-review-works = Works
ui-review-you-asked-for = You asked for
ui-review-undo-not-in-a-run = A run is going, so do not count on undoing this.
ui-review-undo-until = You can undo this until you accept or take over a feature, approve a plan or start a run.
ui-review-stash-and-accept = Stash them and accept
ui-review-accepted-and-stashed = Accepted { $ids } into { $base }. Your changes to the same files are in git's stash
