workspace-run-passed = `{ $command }` pasó
workspace-run-exited = `{ $command }` terminó con el código { $code }
workspace-run-timed-out = `{ $command }` se cortó al agotar su plazo, tras { $seconds } s
workspace-run-exceeded = `{ $command }` { $limit }
workspace-run-all-passed = { $run } ({ $passed ->
        [one] pasa 1 prueba
       *[other] pasan { $passed } pruebas
    })
workspace-run-some-failed = { $run } (fallan: { $failed }, pasan: { $passed })
workspace-run-failed-tests = Fallan: { $tests }
workspace-run-failed = { $what }: { $run }
workspace-run-after-refusal = { $run }, después de que el sandbox negara una conexión.
workspace-run-tried-to-connect = `{ $command }` intentó conectarse.
workspace-run-host-needed = hace falta un host al que el sandbox aún no puede acceder
workspace-run-local-address = Cuidado: { $host } es un servicio de esta máquina o de su red. Los agentes podrían leer y cambiar sus datos.
workspace-run-allow-host = permítelo en la Bandeja o con `sereno answer`, e inténtalo de nuevo
    .app = permítelo en la Bandeja e inténtalo de nuevo
    .remedy = inbox
workspace-run-host-denied = el proyecto necesita { $host }, que has denegado
workspace-run-ask-again = retira la denegación en la bandeja o con `sereno grants --ask-again { $host }`, y vuelve a intentarlo
    .app = retira la denegación en la Bandeja e inténtalo de nuevo
    .remedy = inbox
workspace-run-network-down = No hay red: { $run }

workspace-submodule-edits-kept = Se omitieron los cambios en el submódulo { $path }. Para aplicarlos, ejecuta `git -C { $path } cherry-pick { $commit }` y haz commit del submódulo.
    .app = Se omitieron los cambios en el submódulo { $path }. Para aplicarlos, haz cherry-pick de su commit { $commit } en tu editor o cliente de git, y haz commit del submódulo.
workspace-submodule-files-kept = Se omitieron los archivos del submódulo { $path }, que no está inicializado. `git show { $commit }` los muestra.
    .app = Se omitieron los archivos del submódulo { $path }, que no está inicializado. Se conservan en el commit { $commit }.

workspace-access-in-sandbox = el sandbox oculta algo que nombran los comandos del proyecto
workspace-access-failed = `{ $command }` falló, y nombra algo tuyo que el sandbox oculta.
workspace-access-withheld = Quizá necesite { $what }.
workspace-access-offer = { $said } Concédelo en la Bandeja o con `sereno answer { $question } project`; deniégalo si la causa es otra.
    .app = { $said } Concédelo, o deniégalo si la causa es otra.
workspace-access-agents-get-it = El permiso vale también para los agentes.
workspace-access-login = Los agentes podrían leer ese token, y publicar en { $host } si lo permite. Un token de solo lectura es más seguro.
workspace-access-holds = Cuidado: { $path } { $what }. Los agentes podrían leerlo y enviarlo a cualquier host permitido.
workspace-access-writable = Cuidado: los agentes podrían cambiar o borrar todo lo que hay en { $path }, incluso programas que luego ejecutes tú.
workspace-access-service = Cuidado: los agentes podrían usar el servicio del puerto { $port } y cambiar sus datos.
workspace-access-secret-variable = Cuidado: { $name } contiene un secreto. Los agentes podrían leerlo y enviarlo a cualquier host permitido.

workspace-credentials-ssh-keys = es donde se guardan tus claves SSH, que dan acceso a tus servidores y repositorios
workspace-credentials-passwords = es donde se guardan tus contraseñas o claves privadas
workspace-credentials-cloud-logins = es donde se guardan tus accesos a servicios en la nube
workspace-credentials-tokens = es donde pueden guardarse tus tokens de acceso
workspace-credentials-browser-data = es donde tus aplicaciones y navegadores guardan sus datos y sesiones
workspace-credentials-perhaps = puede contener claves o contraseñas

workspace-doing-copy = copiar { $path } a las copias de trabajo
workspace-doing-read-junit = leer `junit` en sereno.toml
    .app = leer el patrón de archivos JUnit del plan
    .remedy = edit-plan
workspace-doing-search = recorrer { $path }
workspace-doing-clear-check-tree = limpiar la copia de comprobación
workspace-doing-hide-held-out = ocultar las pruebas ocultas
workspace-doing-make-scratch = crear una carpeta temporal
workspace-doing-clear-unfinished = borrar las pruebas sin terminar
workspace-doing-encode-tests = codificar las pruebas para guardarlas
workspace-doing-read-tests = leer las pruebas guardadas

workspace-hint-create-copied = créalo, o quítalo de `copy` en config.toml
    .app = créalo, o quítalo en Ajustes de los archivos que se copian al sandbox
    .remedy = settings-sandbox

workspace-storage-discard-worktree = descartar el worktree de { $path }
workspace-storage-disk-full = el disco que contiene { $path } está lleno
workspace-storage-free-space = libera espacio y continúa con `sereno run`
    .app = libera espacio e inicia una ejecución
workspace-storage-retire-worktrees = retirar los worktrees sin usar
workspace-storage-read-logins = leer las sesiones guardadas del navegador
workspace-storage-sign-in-again = vuelve a iniciar sesión en el navegador
workspace-access-mutants = El código roto puede borrar o dañar todo lo que alcance. Mientras no lo permitas, no se mide la solidez de las pruebas.
