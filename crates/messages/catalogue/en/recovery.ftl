recovery-planner-interrupted = the planner was interrupted
recovery-redraft = start it again with `sereno redraft`
recovery-was-paused = it was paused when the executor ended
recovery-resume = go on with `sereno run`
