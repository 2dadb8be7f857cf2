ui-task-a-list-of-bugs = Una lista de errores
ui-task-a-loop = Un bucle
ui-task-a-task = Una tarea
ui-task-as-in-settings = El de Ajustes
ui-task-as-in-the-run = Como en la ejecución
ui-task-back = Atrás
ui-task-bugs-help = Cada error pasa a ser una corrección, y antes debe reproducirlo una prueba que falle.
ui-task-bugs-label = Pega una lista de errores o una incidencia
ui-task-completion-promise = Palabra que termina el bucle
ui-task-confirm-and-start = Confirmar y empezar
ui-task-folder = Carpeta
ui-task-folder-help = En un repositorio con varios paquetes, aquel al que va dirigido, como apps/api.
ui-task-iteration-count =
    { $n ->
        [one] Una iteración de tu prompt
       *[other] Hasta { $n } iteraciones de tu prompt
    }
ui-task-iterations = Iteraciones
ui-task-iterations-help = El máximo que puede ejecutar.
ui-task-joins-run = Se suma a la ejecución en marcha
ui-task-joins-run-help = Comparte el presupuesto y la supervisión de esa ejecución. Si los quieres más estrictos, detenla primero.
ui-task-kind-of-work = Tipo de trabajo
ui-task-leave-out = Excluir { $name }
ui-task-looking-at-the-project = Examinando el proyecto…
ui-task-loop-help = Sesiones nuevas repiten un mismo prompt. Solo se hace commit de una iteración si pasan las comprobaciones del proyecto.
ui-task-no-commands = El proyecto no tiene comandos propios.
ui-task-promise-help = El bucle termina cuando el agente la dice y las comprobaciones pasan.
ui-task-proposing-help = Puede tardar unos minutos si el planificador tiene que leerlo.
ui-task-sort-out-the-bugs = Separar los errores
ui-task-start-the-loop = Empezar el bucle
ui-task-start-the-task = Empezar la tarea
ui-task-task-help = Un cambio pequeño, que se demuestra como una funcionalidad. Solo apruebas su diff.
ui-task-the-prompt-to-repeat = El prompt que se repite
ui-task-what-will-be-built = Lo que se construirá
ui-task-type-first = Escribe antes qué quieres que se haga
ui-task-iterations-first = Permite al menos una iteración
ui-task-last-request = Tu última petición no se llegó a iniciar
ui-task-show-its-result = Ver su resultado
ui-task-starting = Se está iniciando
