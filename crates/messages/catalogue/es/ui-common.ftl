ui-common-accepted = Aceptadas
ui-common-activity = Actividad
ui-common-agents-and-keys = Agentes y claves
ui-common-at-least = al menos { $amount }
ui-common-attempt-number = intento { $n }
ui-common-begun-in = Es para { $folder }: cada comprobación se ejecuta allí.
ui-common-billed-to = Facturación: { $payer }
ui-common-blocked = Bloqueada
ui-common-budget = Presupuesto
ui-common-cancel = Cancelar
ui-common-carry-on = Continuar
ui-common-changes = Cambios
ui-common-close = Cerrar
ui-common-copied = Copiado
ui-common-cost-unknown = coste desconocido
ui-common-enlarge-the-screenshot = Ampliar la captura { $name }
ui-common-finished = Terminado
ui-common-fix-agent = Corregir la clave o el agente
ui-common-fix-baseline = Arreglar eso primero
ui-common-go-to-the-board = Ir al tablero
ui-common-hosts = Hosts
ui-common-how-tests-are-found = Cómo se encuentran las pruebas
ui-common-image = imagen
ui-common-image-with-alt = imagen: { $alt }
ui-common-in-folder = En { $folder }
ui-common-inbox = Bandeja
ui-common-journeys = Recorridos
ui-common-language = Idioma
ui-common-limits = Límites
ui-common-loading = Cargando
ui-common-mark-failed = falla
ui-common-mark-none = nada
ui-common-mark-passed = pasa
ui-common-mark-to-come = pendiente
ui-common-mark-under-way = en curso
ui-common-mark-warning = aviso
ui-common-milestone = Hito
ui-common-milestone-help = Cuando esté construida, un agente usa el producto.
ui-common-name = Nombre
ui-common-no-plan-yet = Aún no hay plan
ui-common-none = Ninguno
ui-common-not-positive = Escribe un número mayor que cero
ui-common-not-proven = Sin demostrar
ui-common-not-sandboxed = SIN sandbox
ui-common-nothing-needs-you = Nada te necesita
ui-common-output = Salida
ui-common-outside-the-sandbox = Fuera del sandbox
ui-common-plan = Plan
ui-common-project-checks = Comprobaciones del proyecto
ui-common-prompt = Prompt
ui-common-proven = Demostrada
ui-common-put-back = Has restaurado { $ids }
ui-common-ready-to-run = Listo para empezar
ui-common-remove-this-comment = Quitar este comentario
ui-common-report = Informe
ui-common-restart-hint = sal de Sereno y vuelve a abrirlo; la ejecución sigue mientras tanto
ui-common-review = Revisión
ui-common-reviewer = Revisor
ui-common-runs = Ejecuciones
ui-common-sandbox = Sandbox
ui-common-sandboxed = En sandbox
ui-common-save = Guardar
ui-common-search = Buscar
ui-common-see-the-output = Ver la salida
ui-common-services = Servicios
ui-common-settings = Ajustes
ui-common-setup = Instalación
ui-common-show-all = Mostrar todo
ui-common-spec = Especificación
ui-common-start-a-run = Ejecutar…
ui-common-start-command = Arranque
ui-common-stop = Detener
ui-common-stored-in-keychain = Se guarda en el llavero del sistema
ui-common-subscription-tokens = { $tokens } tokens de una suscripción
ui-common-supervised-option = Preguntarme antes de cada comando y cada cambio
ui-common-targets = Objetivos
ui-common-terminal = Terminal
ui-common-tests-failed =
    { $n ->
        [one] { $n } falla
       *[other] { $n } fallan
    }
ui-common-tests-passed =
    { $n ->
        [one] { $n } pasa
       *[other] { $n } pasan
    }
ui-common-tests-skipped =
    { $n ->
        [one] { $n } omitida
       *[other] { $n } omitidas
    }
ui-common-the-run-needs-you = La ejecución te necesita
ui-common-theme = Tema
ui-common-to-review = Por revisar
ui-common-try-again = Reintentar
ui-common-undo = Deshacer
ui-common-what-should-change = ¿Qué debe cambiar?
ui-common-what-will-run = Lo que se ejecutará
ui-common-whole-repository = Todo el repositorio
ui-common-working = Trabajando
ui-common-requirement-ids = { $n ->
        [one] requisito
       *[other] requisitos
    } { $ids }
ui-common-prd-lines = (de tu PRD, líneas { $lines })
ui-common-prd-line = (de tu PRD, línea { $line })
ui-common-open-settings = Abrir Ajustes
ui-common-open-diagnostics = Ver el diagnóstico
ui-common-open-inbox = Abrir la Bandeja
ui-common-open-review = Abrir Revisión
ui-common-restart = Reiniciar el proceso en segundo plano
ui-common-restarted = Reiniciado. Inténtalo de nuevo.
ui-common-correct-file = Corregir { $file }
ui-common-corrected = Corregido. Inténtalo de nuevo.
ui-common-check-again = Comprobar de nuevo
ui-common-copy-command = Copiar el comando
ui-common-restart-on = Reiniciar el proceso en segundo plano de { $name }
