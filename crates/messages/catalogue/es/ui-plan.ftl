ui-plan-about-time = alrededor de { $time }
ui-plan-add-a-check = Añadir una comprobación
ui-plan-add-a-feature = Añadir una funcionalidad
ui-plan-add-a-glob = Añadir un patrón
ui-plan-add-a-host = Añadir un host
ui-plan-add-a-target = Añadir un objetivo
ui-plan-affected = Afectada
ui-plan-after-dependencies = después de { $ids }
ui-plan-approve-plan = Aprobar el plan
ui-plan-ask-to-split = Que la divida el planificador
ui-plan-back-to-the-board = Volver al tablero
ui-plan-built = Construida
ui-plan-changed-since-approval = El plan ha cambiado desde que lo aprobaste
ui-plan-changes-title = Desde que aprobaste el plan
ui-plan-check-label = Comprobación: el comando que debe pasar
ui-plan-chore = mantenimiento
ui-plan-command-of-target = Comando del objetivo { $n }
ui-plan-commands = Comandos
ui-plan-commands-help = Al aprobar el plan, Sereno podrá ejecutar esto y la comprobación de cada funcionalidad.
ui-plan-earlier-checks = Comprobaciones de planes anteriores
ui-plan-covers-requirements = Requisitos que cubre
ui-plan-criteria-count =
    { $n ->
        [one] { $n } criterio
       *[other] { $n } criterios
    }
ui-plan-depends-on = Depende de
ui-plan-description = Descripción
ui-plan-discard-edits = Descartar cambios
ui-plan-docs = documentación
ui-plan-edit-conflict = El plan cambió mientras lo editabas
ui-plan-estimate = Estimación
ui-plan-estimate-basis =
    { $n ->
        [one] Según la única funcionalidad construida hasta ahora.
       *[other] Según las { $n } funcionalidades construidas hasta ahora.
    }
ui-plan-estimate-default = A 25 minutos cada una, una tras otra. Las próximas estimaciones se basarán en las ya construidas.
ui-plan-feature = funcionalidad
ui-plan-feature-count =
    { $n ->
        [one] { $n } funcionalidad
       *[other] { $n } funcionalidades
    }
ui-plan-feature-list = Funcionalidades, en orden de construcción
ui-plan-features-left =
    { $n ->
        [one] Queda 1 funcionalidad
       *[other] Quedan { $n } funcionalidades
    }
ui-plan-fix = corrección
ui-plan-hosts-help = Accesibles además de los que usan tus gestores de paquetes.
ui-plan-it-may-simulate = Puede simular: { $text }
ui-plan-junit-help = Un patrón para los informes que escriben las comprobaciones.
ui-plan-kind = Tipo
ui-plan-move-down = Bajar { $name }
ui-plan-move-up = Subir { $name }
ui-plan-moved-to = { $id } está ahora en el puesto { $n }
ui-plan-name-of-target = Nombre del objetivo { $n }
ui-plan-no-check = Sin comprobación
ui-plan-oversized = Parece demasiado grande para una sesión.
ui-plan-package-needs-help = Carpetas cuyos cambios también se comprueban aquí, además de las que nombra su manifiesto.
ui-plan-prepares-each-work-tree = Prepara cada worktree.
ui-plan-project-check = Comprobación del proyecto { $n }
ui-plan-refactor = refactorización
ui-plan-remove-feature = Quitar { $name }
ui-plan-remove-project-check = Quitar la comprobación del proyecto { $n }
ui-plan-remove-target = Quitar el objetivo { $n }
ui-plan-see-what-changed = Ver qué cambió
ui-plan-services-help = Arranca antes de una ejecución, con todos tus permisos.
ui-plan-skips-tests-first = sin pruebas previas
ui-plan-split-feature = Dividir { $name }
ui-plan-start-help = Ejecuta el producto en el sandbox, para que lo pruebes tú y lo use un agente.
ui-plan-targets-help = Se miden cuando todas las funcionalidades están construidas.
ui-plan-test-files = Archivos de pruebas
ui-plan-test-files-help = Patrones, en lugar de las convenciones habituales.
ui-plan-tests-first = primero las pruebas
ui-plan-uncovered = Ninguna funcionalidad cubre { $ids }
ui-plan-uncovered-help = Lo que ninguna funcionalidad cubre no se construye. Añade una, o pídeselo al planificador.
ui-plan-unnamed = Sin nombre
ui-plan-verify-help = Deben pasar tras cada funcionalidad, además de su propia comprobación.
ui-plan-warnings = Conviene mirarlo antes de aprobar
ui-plan-more-findings = { $n } más
ui-plan-propose-checks = Pedirlas al planificador
ui-plan-unchecked =
    { $n ->
        [one] Una funcionalidad no tiene comprobación
       *[other] { $n } funcionalidades no tienen comprobación
    }
ui-plan-unchecked-help = Una comprobación es el comando que debe pasar cuando la funcionalidad ya sirve. Abre una para escribirlo.
ui-plan-problems = Así no se puede aprobar el plan
ui-plan-fix-problems-first = Corrige antes los problemas del plan
ui-plan-already-approved = Este plan está aprobado y no lo has editado
ui-plan-criteria-label = Criterios, subtareas y detalles
ui-plan-criteria-help = Sus agentes los reciben junto con la descripción.
ui-plan-criterion = Criterio { $n }
ui-plan-remove-criterion = Quitar el criterio { $n }
ui-plan-add-a-criterion = Añadir un criterio
ui-plan-is-built = Ya está construida. Para cambiarla, devuélvela en Revisión
ui-plan-is-first = Ya es la primera
ui-plan-is-last = Ya es la última
