ui-gate-allow-web = Puede leer la web, solo esta vez
ui-gate-ask-for-a-change = Pedir un cambio
ui-gate-change-placeholder = Dile al planificador qué cambiar
ui-gate-compare = Comparar…
ui-gate-compare-title = La versión nueva (−) y la tuya (+)
ui-gate-conflict-help = Tus cambios siguen aquí, y no se guarda nada hasta que elijas.
ui-gate-drafting-help = Sigue aunque cierres la ventana · { $cost } hasta ahora
ui-gate-keep-both = Conservar ambas
ui-gate-merge-conflict = Las dos versiones cambian las mismas líneas
ui-gate-merge-conflict-hint = Compáralas y elige una.
ui-gate-no-feature-is-affected = No afecta a ninguna funcionalidad
ui-gate-only-mine = Solo la mía
ui-gate-only-the-new-version = Solo la versión nueva
ui-gate-planner-stopped = El planificador se detuvo antes de terminar
ui-gate-key-replaced = La nueva clave está guardada. Reinténtalo para usarla.
ui-gate-starting-the-planner = Iniciando el planificador
ui-gate-this-affects = Esto afecta a
ui-gate-writing-plan = El planificador está escribiendo el plan
ui-gate-writing-spec = El planificador está escribiendo la especificación
ui-gate-go-to-my-edits = Ir a mis cambios
ui-gate-unsaved-spec = Tienes cambios sin guardar en la especificación
ui-gate-unsaved-plan = Tienes cambios sin guardar en el plan
ui-gate-unsaved-help = Los agentes trabajan con la versión que aprobaste, sin estos cambios.
ui-gate-show-on-the-board = Ver en el tablero
ui-gate-open-tasks =
    { $n ->
        [one] Una tarea aún no está construida
       *[other] { $n } tareas aún no están construidas
    }
ui-gate-saved-not-approved = Guardado, pero aún sin aprobar
ui-gate-saved-not-approved-help = Tus cambios traen avisos nuevos. Léelos y vuelve a aprobar.
ui-gate-demo-takes-no-changes = El planificador de la demo es una grabación y no acepta peticiones de cambio. Tus ediciones se conservan, pero los agentes construyen lo grabado.
ui-gate-resolve-conflict-first = Elige antes qué versión conservar
ui-gate-nothing-to-save = No hay cambios sin guardar
ui-gate-type-a-change-first = Escribe antes qué hay que cambiar
ui-gate-read-it = Leer
ui-gate-spec-not-approved = La especificación no está aprobada, así que aún no se construye nada nuevo de ella
ui-gate-plan-not-approved = El plan no está aprobado, así que aún no se construye nada nuevo de él
