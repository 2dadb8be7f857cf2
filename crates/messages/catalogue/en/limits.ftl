limits-stops-before-start = the stop time is not after the start
limits-no-budget = the budget must be above zero
limits-zero-count = jobs and features start at 1
