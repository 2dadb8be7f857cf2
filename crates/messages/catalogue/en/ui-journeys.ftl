ui-journeys-empty = No agent has used the product yet
ui-journeys-empty-help = An agent can start the product and use it as your users would. What it did and saw appears here.
ui-journeys-failing =
    { $n ->
        [one] { $n } fails
       *[other] { $n } fail
    }
ui-journeys-fix = Its fix, { $id }
ui-journeys-help = A journey is one thing that a user comes to do. These are the agent's own word, so they make no feature proven or unproven. One that fails becomes a fix, which is proven like any other.
ui-journeys-in-use = An agent is using the product
ui-journeys-in-use-help = It tries what your users would do, in the sandbox. Its journeys appear in Review.
ui-journeys-joins-run = This costs money, from the budget of the run that is going. An agent uses the product as soon as one is free, and the run builds a fix for each journey that fails.
ui-journeys-kept-back = { $span } and { $amount } of this run are reserved for an agent to test what was built, as a user would.
ui-journeys-no-result = The last attempt to use the product fell short
ui-journeys-none = None yet
ui-journeys-other-screenshots = Other screenshots
ui-journeys-outdated = The product has changed since these journeys
ui-journeys-requested = An agent will use the product as soon as one is free
ui-journeys-saw = What it saw
ui-journeys-see = See the journeys
ui-journeys-session = The agent's session
ui-journeys-starts-run = This costs money. It starts a run in which an agent uses the product, and others build a fix for each journey that fails. The run builds nothing else, and has a budget of { $amount }.
ui-journeys-steps = What it did
ui-journeys-title = An agent used the product
ui-journeys-to-features =
    { $n ->
        [one] Review { $n } feature
       *[other] Review { $n } features
    }
ui-journeys-transcript = Commands and output, as the agent copied them
ui-journeys-under-way = Under way
ui-journeys-use-now = Use the product
ui-journeys-use-now-button = Have an agent use it now…
ui-journeys-use-now-title = Have an agent use the product now?
ui-journeys-watch = Watch it
ui-journeys-working =
    { $n ->
        [one] { $n } works
       *[other] { $n } work
    }
