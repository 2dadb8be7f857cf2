recovery-planner-interrupted = the planner was interrupted
recovery-planner-interrupted-hint = start it again with `sereno redraft`
recovery-was-paused = it was paused when the executor ended
recovery-was-paused-hint = go on with `sereno run`
