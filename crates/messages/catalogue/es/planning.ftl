planning-output-spec = la especificación
planning-output-plan = el plan
planning-output-bugs = la lista de fallos
planning-empty-spec = la especificación está vacía
planning-empty-spec-hint = escribe lo que quieres construir
planning-no-documents = no hay especificación ni plan
planning-no-documents-hint = empieza uno con `sereno new FILE`
    .app = empieza un plan a partir de un PRD
    .remedy = new-plan
planning-nothing-to-draft = este plan es tuyo, y no le falta ninguna comprobación
planning-nothing-to-draft-hint = di qué cambiar con `sereno redraft --note TEXT`
    .app = pide un cambio al planificador en su lugar
planning-retry-would-replace =
    intentarlo de nuevo reemplazaría { $gate ->
        [plan] el plan
       *[other] la especificación
    } que tienes
planning-retry-would-replace-hint = di qué cambiar con `sereno redraft --note TEXT`
    .app = pide un cambio al planificador en su lugar
planning-cannot-split = la funcionalidad { $id } no se puede dividir
planning-cannot-split-hint = solo se puede dividir una funcionalidad del plan sin construir, una vez aprobada la especificación
planning-committed-edit-in-draft = un cambio de un commit tuyo está ahora en el borrador
planning-committed-edit-in-draft-hint = léelo con `sereno show { $gate_name }`, y aprueba de nuevo
    .app = léelo y aprueba de nuevo
planning-imported-plan = un plan importado no tiene especificación
planning-imported-plan-hint = usa `sereno approve plan`
    .app = aprueba el plan en el tablero
    .remedy = board
planning-spec-first = primero, la especificación
planning-spec-first-hint = usa `sereno approve spec`
    .app = aprueba la especificación
    .remedy = spec
planning-commands-changed = el sereno.toml del repositorio ha cambiado, y con él sus comandos
    .app = los comandos propios del repositorio han cambiado
planning-commands-changed-hint = léelos con `sereno show plan`, y aprueba de nuevo
    .app = lee los comandos y aprueba de nuevo
planning-no-document =
    aún no existe { $gate ->
        [plan] el plan
       *[other] la especificación
    }
planning-no-document-hint = pide que se escriba con `sereno redraft`
    .app = haz que el planificador lo intente de nuevo
    .remedy = try-again
planning-document-changed =
    { $gate ->
        [plan] el plan
       *[other] la especificación
    } ha cambiado desde que se mostró
planning-document-changed-hint = vuelve a mirar
planning-open-questions =
    la especificación tiene { $n ->
        [one] { $n } pregunta abierta
       *[other] { $n } preguntas abiertas
    }
planning-open-questions-hint = `sereno clarify` las enumera
    .app = respóndelas, o acepta las sugerencias
planning-planner-stopped = se detuvo al planificador
planning-redraft-again = inténtalo de nuevo con `sereno redraft`
    .app = inténtalo de nuevo
planning-edit-kept =
    editaste { $gate ->
        [plan] el plan
       *[other] la especificación
    } mientras el planificador trabajaba, así que se ha conservado tu cambio
planning-commands-committed = has cambiado { $commands_file } en { $base }, y el trabajo no se comprobó con sus comandos
planning-commands-committed-hint = léelos con `sereno show plan`, y aprueba de nuevo
    .app = lee los comandos del plan y apruébalo de nuevo
    .remedy = edit-plan
planning-setup-undecided = un agente ha propuesto `{ $command }` como `setup`, y no lo has aprobado
planning-setup-undecided-hint = léelo con `sereno show plan`, y aprueba el plan con ese comando o con otro
    .app = lee el plan y apruébalo con ese comando o con otro
    .remedy = edit-plan
planning-find-pdf = encontrar el PDF
planning-find-program = encontrar el programa `sereno`
planning-pdf-unreadable = el PDF está dañado, o leerlo exige demasiado tiempo o memoria
planning-pdf-unreadable-hint = expórtalo de nuevo, o como .docx o texto
planning-encode-request = codificar la petición al planificador
planning-no-bug = el planificador no encontró ningún fallo en el texto
planning-no-bug-hint = di qué ocurre y qué debería ocurrir, o pide un cambio con `sereno task`
    .app = di qué ocurre y qué debería ocurrir, o pídelo como una tarea
planning-no-such-package = `packages` en sereno.toml nombra una carpeta sin ajustes: no existe { $file }
    .remedy = commands-file
planning-no-such-package-hint = crea ese archivo, o quita la carpeta de la lista
    .app = quita esa carpeta de la lista
planning-nothing-to-repair = no hay ningún error que corregir en { $file } tal como está en tu copia de trabajo
planning-nothing-to-repair-hint = puede que ya esté corregido; si no, cambia a la rama en la que empezó el plan en tu editor o cliente de git
    .remedy = try-again
planning-package-not-approved = los comandos de { $folder }/sereno.toml no están entre los que aprobaste, así que esto no se comprobaría con ellos
    .app = los comandos de { $folder } no están entre los que aprobaste, así que esto no se comprobaría con ellos
planning-package-not-approved-hint = haz commit de ese archivo y aprueba el plan de nuevo, o espera a que termine la ejecución
    .app = haz commit de los ajustes de esa carpeta y aprueba el plan de nuevo, o espera a que termine la ejecución
    .remedy = board
planning-loop-needs-checks = un bucle necesita las comprobaciones del proyecto, y no hay ninguna
planning-loop-needs-checks-hint = define `verify` en sereno.toml; un plan sin terminar deberá aprobarse de nuevo
    .app = añade una comprobación del proyecto a los comandos del plan, y aprueba el plan
    .remedy = edit-plan
planning-empty-text = el texto está vacío
planning-empty-text-hint = di qué quieres que se haga
planning-text-too-long = el texto supera el límite de 200 000 caracteres
planning-text-too-long-hint = divídelo, o empieza un plan con `sereno new`
    .app = divídelo, o empieza un plan con él
    .remedy = new-plan
planning-no-iteration = el bucle no tiene ninguna iteración
planning-no-iteration-hint = permite al menos una
planning-bad-promise = la promesa de finalización no es una línea de palabras
planning-bad-promise-hint = usa una palabra como DONE, o déjala en blanco
planning-no-requirement = no existe el requisito { $requirement }
planning-no-requirement-hint = `sereno validate` enumera los requisitos y sus carencias
    .app = Ejecuciones muestra los requisitos y lo que le falta a cada uno
planning-no-gap = { $id } no tiene ninguna carencia ({ $fulfilment })
planning-no-gap-hint = `sereno validate` enumera los requisitos y sus carencias
    .app = Ejecuciones muestra los requisitos y lo que le falta a cada uno
planning-no-spec-in-result = el resultado falta, no es JSON válido o no tiene el texto `spec`
planning-no-requirements = la especificación no tiene ningún requisito numerado, como `### RF-1 Nombre`
planning-uncovered = ninguna funcionalidad cubre { $id }
planning-planner-at-limit = el planificador paró: { $what }
planning-redraft-with-stronger-model = no se ha perdido nada; inténtalo de nuevo con `sereno redraft`, quizá con un modelo más capaz
    .app = no se ha perdido nada; inténtalo de nuevo, quizá con un modelo más capaz
    .remedy = agents
planning-try-stronger-model = no se ha perdido nada; inténtalo de nuevo, quizá con un modelo más capaz
planning-no-usable-answer = el planificador no logró escribir { $output } en { $tries } intentos: { $faults }
planning-planner-must-wait = el planificador tiene que esperar: { $reason }
planning-planner-must-wait-hint = inténtalo de nuevo en { $minutes } minutos, o define un `fallback` en [roles]
    .app = inténtalo de nuevo en { $minutes } minutos, o elige un agente para «Mientras otro espera»
    .remedy = agents
planning-no-features-in-result = el resultado falta, no es JSON válido o no tiene la lista `features`
planning-clear-draft = borrar un borrador anterior
planning-fix-draft-file = arregla ese archivo, o bórralo para descartar su edición
    .app = corrige ese archivo, o descarta tu edición
    .remedy = draft-file
planning-no-feature-list = { $path } no contiene una lista de funcionalidades
planning-no-feature-list-hint = deshaz tu cambio en él
planning-unshown-prerequisite = esto aceptaría también la funcionalidad { $id }, que no se ha mostrado
planning-unshown-prerequisite-hint = acéptala primero, o aprueba o deshaz tu cambio del plan

planning-crowded-folder = { $path } es una carpeta con más de { $most } archivos
planning-crowded-folder-hint = elige la carpeta del PRD, o su archivo principal
planning-no-document-in-folder = { $path } es una carpeta sin ningún PRD ni plan que se pueda usar
planning-no-document-in-folder-hint = elige un archivo de dentro, o una carpeta con archivos Markdown, de texto, Word o PDF
planning-named-file = { $name }: { $reason }
planning-more-files = y más
planning-left-out-missing = ese archivo no existe
planning-left-out-outside = está fuera de la carpeta y del repositorio del PRD
planning-left-out-private = está oculto, git lo ignora o tiene nombre de archivo de claves
planning-left-out-holds-secret = su línea { $line } contiene un secreto
planning-left-out-on-web = está en la web; guarda una copia junto al PRD y enlázala
planning-left-out-pasted = el texto pegado no tiene carpeta; indica el PRD como archivo
planning-left-out-folder = es una carpeta; enlaza los archivos que importan
planning-left-out-embedded-images = sus imágenes no se leen; guárdalas como archivos en una carpeta con él, e indica la carpeta
planning-left-out-unreadable = { $cause }
planning-left-out-too-many = supera el límite de { $most } archivos
planning-left-out-too-much-text = supera el límite de { $kilobytes } KB de texto añadido
planning-left-out-too-large = supera el límite de { $megabytes } MB de maquetas

planning-output-spec-review = la revisión de la especificación
planning-output-spec-edits = el cambio de la especificación
planning-no-edits-in-result = el resultado no trae `edits`, cada uno con `old` y `new`
planning-passage-not-found = la especificación tiene este pasaje { $n } veces, y un cambio lo necesita exactamente una: { $passage }
planning-edit-loses-requirement = los cambios dejan la especificación sin el requisito { $id }
planning-answers-not-applied = el planificador no ha incorporado tus respuestas, así que la especificación aún las contradice
planning-answers-not-applied-hint = haz que el planificador lo intente de nuevo, o edita tú esos requisitos
    .remedy = try-again
planning-demo-cannot-change = el planificador de la demo es una grabación y no puede hacer cambios; no se ha sustituido nada
planning-demo-cannot-change-hint = sigue con lo que hay, o empieza un plan tuyo con un agente real
planning-reviewing-spec = La especificación está escrita. Una segunda sesión la revisa ahora en busca de contradicciones, límites que faltan y errores sin tratar.
planning-left-out-other-spec = nada indica que sea la especificación de este plan; si lo es, ponle el título del plan o guarda ambos en una carpeta dentro de specs/
