recovery-planner-interrupted = se interrumpió al planificador
recovery-planner-interrupted-hint = arráncalo de nuevo con `sereno redraft`
recovery-was-paused = estaba en pausa cuando el ejecutor terminó
recovery-was-paused-hint = continúa con `sereno run`
