ui-review-accept = Aceptar
ui-review-accept-all = Aceptar todo
ui-review-accept-all-count = Aceptar las { $n }
ui-review-accept-feature = Aceptar { $id }
ui-review-accept-features =
    { $n ->
        [one] Aceptar { $n } funcionalidad
       *[other] Aceptar { $n } funcionalidades
    }
ui-review-accept-into = Aceptar en { $base }
ui-review-accept-some = Aceptar algunas…
ui-review-accepted-count =
    { $n ->
        [one] Hay { $n } funcionalidad en { $base }.
       *[other] Hay { $n } funcionalidades en { $base }.
    }
ui-review-accepted-into = Has aceptado { $ids } en { $base }
ui-review-accepted-on-base = Aceptada, y en { $base }
ui-review-accepting = Comprobando el resultado conjunto antes de cambiar { $base }…
ui-review-all-reviewed = Todo revisado
ui-review-also-held = También pasaron: { $checks }
ui-review-anything-else = ¿Algo más?
ui-review-as-expected = se esperaba un fallo
ui-review-attempt-count =
    { $n ->
        [one] { $n } intento
       *[other] { $n } intentos
    }
ui-review-changes-shown = Cambios mostrados
ui-review-choose-a-feature = Elige al menos una funcionalidad
ui-review-comment-on-the-line = Comentar la línea
ui-review-copy-the-address = Copiar la dirección
ui-review-copy-the-path = Copiar la ruta
ui-review-copy-the-text = Copiar el texto
ui-review-copy-the-title = Copiar el título
ui-review-criteria = Criterios de aceptación
ui-review-criteria-not-mapped = No se asignaron pruebas a estos criterios, así que Sereno no puede decir que se cumplen.
ui-review-criterion-met =
    { $n ->
        [one] Cumplido, con una prueba que pasa:
       *[other] Cumplido, con { $n } pruebas que pasan:
    }
ui-review-criterion-untested = Ninguna prueba que pase cubre esto.
ui-review-decision-under-way = Tu última decisión aún se está aplicando
ui-review-dependants-go-back = Estas la necesitan y vuelven con ella
ui-review-empty-for-now = Nada que revisar por ahora
ui-review-empty-for-now-help = Lo que entregues aparece aquí tras una ejecución.
ui-review-empty-help = Cada funcionalidad terminada aparece aquí con su diff y sus evidencias.
ui-review-ended-at-its-deadline = cortado al agotar su plazo
ui-review-evidence-heading = Lo que Sereno ejecutó y vio
ui-review-exit-code = código { $n }
ui-review-failure-count =
    { $n ->
        [one] { $n } fallo por el camino
       *[other] { $n } fallos por el camino
    }
ui-review-features = Funcionalidades
ui-review-goes-to-base = Irá a { $base }
ui-review-goes-with-prerequisites = Irá a { $base } con { $ids }, que necesita
ui-review-hand-back = Entregar
ui-review-hand-back-and-run = Entregar y ejecutar
ui-review-hand-back-help = Cuando la entregues, una ejecución comprobará y revisará tus archivos como los de un agente.
ui-review-hand-to-agent = Encargarlo a un agente
ui-review-key-fold = Plegar o desplegar el archivo
ui-review-key-send-back = Devolver, con tus comentarios
ui-review-key-viewed = Marcar el archivo como visto
ui-review-keys-for-reviewing = Teclas para revisar
ui-review-last-comments = La devolviste con
ui-review-left-review =
    { $n ->
        [one] { $n } funcionalidad salió de Revisión por ahora. Su trabajo se conserva.
       *[other] { $n } funcionalidades salieron de Revisión por ahora. Su trabajo se conserva.
    }
ui-review-look-first = Mira primero
ui-review-missed-faults =
    { $n ->
        [one] Las pruebas no detectan { $n } fallo
       *[other] Las pruebas no detectan { $n } fallos
    }
ui-review-missed-faults-help = El código puede estar bien, pero lee lo que se les escapó:
ui-review-missing = Falta
ui-review-more-actions = Más acciones
ui-review-more-faults = { $n } más
ui-review-needs-a-run = Aún no ha habido ninguna ejecución
ui-review-needs-one-to-review = No hay ninguna funcionalidad por revisar
ui-review-needs-two-to-review = Hay menos de dos funcionalidades por revisar
ui-review-next-and-previous-feature = Funcionalidad siguiente y anterior, con los recorridos al principio
ui-review-next-and-previous-file = Archivo siguiente y anterior
ui-review-next-and-previous-line = Línea siguiente y anterior
ui-review-no-evidence = No hay evidencias guardadas en este equipo.
ui-review-nothing-reported = Nada declarado
ui-review-nothing-to-review-yet = Aún no hay nada que revisar
ui-review-only-the-proven = Solo las demostradas
ui-review-open-pull-request = Abre el pull request en tu servidor, con el informe como texto.
ui-review-output-of = Salida de { $label }
ui-review-prerequisite = La necesita otra funcionalidad elegida
ui-review-publish = Subir para un pull request
ui-review-publish-help = Esto sube { $branch }, con todas sus funcionalidades, a tu remoto. Si gh está instalado, abre un pull request con el informe como texto. { $base } no cambia.
ui-review-push = Subir
ui-review-pushed-to = Se subió { $branch } a { $remote }
ui-review-refused-accept-hint = No se cambió nada. Un agente puede resolverlo, y vuelve a revisión.
ui-review-requirement-and-evidence = Requisito y evidencias
ui-review-reviewer-notes =
    { $n ->
        [one] { $n } nota del revisor
       *[other] { $n } notas del revisor
    }
ui-review-rework-help = La ejecución no construye nada más, y tiene el presupuesto y la supervisión de la anterior.
ui-review-rework-it-now = Rehacer ahora
ui-review-reworked = Corregida
ui-review-see-file = Ver { $path }
ui-review-send-back = Devolver
ui-review-send-back-button = Devolver…
ui-review-send-back-help = Sale de la rama de Sereno. En una ejecución, un agente la corrige y se demuestra de nuevo.
ui-review-send-back-title = Devolver { $name }
ui-review-send-back-with-comments =
    { $n ->
        [one] Devolver con { $n } comentario
       *[other] Devolver con { $n } comentarios
    }
ui-review-sent-back = Has devuelto { $ids }
ui-review-sent-back-with = Devolviste { $id } con
ui-review-simulated = Simulado
ui-review-since-your-last-look = Desde tu última revisión
ui-review-some-unproven = Parte de este trabajo no está demostrada.
ui-review-start-another-plan = Empezar otro plan
ui-review-take-over = Tomar el control
ui-review-take-over-button = Tomar el control…
ui-review-take-over-help = Su trabajo se deja en una carpeta para tu editor. Ningún agente la toca hasta que la entregues.
ui-review-take-over-leaves-branch = Mientras tanto sale de la rama de Sereno.
ui-review-take-over-title = Tomar el control de { $name }
ui-review-taken-over = { $id } está en tus manos
ui-review-tester-says = El tester dice: { $why }
ui-review-the-implementer-says = Según el implementador
ui-review-the-rest = El resto
ui-review-the-whole-feature = Toda la funcionalidad
ui-review-touches-data-or-access = Toca datos o accesos
ui-review-tree = versión del código
ui-review-try-ended = El producto no está en marcha
ui-review-try-ended-help = Su salida está aquí abajo.
ui-review-try-no-start = Para arrancar el producto con un clic, dale un comando de Arranque al editar el plan en el tablero.
ui-review-try-open = Abrir { $address }
ui-review-try-out-help = Es tu propio shell, en una copia de este commit. Lo que ejecutes aquí tiene todos tus permisos.
ui-review-try-out-title = Probar { $name }
ui-review-try-product = Arrancar el producto en su lugar
ui-review-try-running = El producto está en marcha
ui-review-try-running-help = Se detiene al cerrar este diálogo.
ui-review-try-shell = Usar un shell en su lugar
ui-review-try-start-again = Arrancarlo de nuevo
ui-review-try-starting = Arrancando el producto
ui-review-try-starting-help = Tu navegador se abre en cuanto escuche en un puerto. Si no tiene página, úsalo aquí abajo.
ui-review-try-the-app = Probar la app
ui-review-undo-needs-no-run = Detén antes la ejecución
ui-review-unsent-comments = Comentarios que no enviaste
ui-review-unsent-help = Si la aceptas, ningún agente los atiende. Se quedan junto a su diff.
ui-review-unsent-on = No has enviado tus comentarios sobre { $id }
ui-review-waiting-for-rework = Por rehacer: { $ids }
ui-review-withdraw = Marcar como hecho
ui-review-withdraw-help = Sereno acepta tu palabra de que todo esto está hecho. Ya no impedirá que la funcionalidad cuente como demostrada, ni detendrá a las que la necesitan.
ui-review-withdraw-the-admission = Marcar como hecho…
ui-review-withdraw-title = ¿Ya es real todo lo de { $id }?
ui-review-withdrawn = Retirado: { $text }
ui-review-works = Funciona
ui-review-you-asked-for = Pediste
ui-review-undo-not-in-a-run = Hay una ejecución en marcha, así que no cuentes con poder deshacerlo.
ui-review-undo-until = Puedes deshacerlo hasta que aceptes una funcionalidad o tomes su control, apruebes un plan o inicies una ejecución.
ui-review-stash-and-accept = Guardarlos en el stash y aceptar
ui-review-accepted-and-stashed = Se aceptó { $ids } en { $base }. Tus cambios en los mismos archivos están en el stash de git
