recovery-planner-interrupted = se interrumpió al planificador
recovery-redraft = arráncalo de nuevo con `sereno redraft`
recovery-was-paused = estaba en pausa cuando el ejecutor terminó
recovery-resume = continúa con `sereno run`
