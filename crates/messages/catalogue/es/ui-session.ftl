ui-session-no-activity = No hay actividad registrada. Si el agente escribió algo, está en Terminal.
ui-session-no-output = Sin salida.
ui-session-note = nota
ui-session-says = dice
ui-session-show-earlier =
    { $n ->
        [one] Mostrar la línea anterior
       *[other] Mostrar más de las { $n } líneas anteriores
    }
ui-session-terminal-ended = El programa terminó con el código { $exit }.
ui-session-terminal-keys = Ctrl+Mayús+C copia, Ctrl+Mayús+V pega y Mayús+Tab sale de la terminal.
ui-session-terminal-opening = Preparándolo. La instalación de un proyecto puede tardar.
ui-session-verb-edit = edita
ui-session-verb-read = lee
ui-session-verb-run = ejecuta
ui-session-verb-write = escribe
