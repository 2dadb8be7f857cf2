checks-locks-unchanged = Las pruebas protegidas no han cambiado
checks-locks-undone = Se deshicieron los cambios en pruebas protegidas: { $files }
checks-locks-undone-first = Antes se deshicieron los cambios en pruebas protegidas: { $files }.
checks-inline-tests-changed = Se cambiaron pruebas protegidas dentro de { $files }, y se restauraron.
checks-locked-name-not-utf8 = Se cambió la prueba protegida { $path }, y su nombre no es UTF-8. Deshaz ese cambio.
checks-test-data-changed = Se cambiaron datos que un tester añadió a { $files }. Restáuralos.
checks-nothing-changed = No se cambió nada.
checks-file-too-large = { $path } ocupa { $megabytes } MB, y no se hace commit de archivos de más de { $most } MB. Bórralo o ignóralo.
checks-markers-remain = Quedan marcas de conflicto en { $path }.
checks-conflict-side-remains = Queda un lado de un conflicto en { $path }.
checks-no-secret = No hay ningún secreto en el diff
checks-holds-secret = El cambio contiene un secreto.
checks-setup-failed = En una copia limpia, { $run }.
checks-on-clean-checkout = En una copia limpia, { $run }
checks-verification-failed = Falló la comprobación de la funcionalidad: { $run }.
checks-tests-failed-silently = La comprobación terminó con 0, pero con fallos en { $n } { $n ->
        [one] prueba
       *[other] pruebas
    }.
checks-runner-silent = La comprobación terminó con 0 sin haber informado de ninguna prueba.
checks-selects-no-test = La comprobación no selecciona ninguna prueba del proyecto.
checks-new-tests-missed = La comprobación no ejecuta todas las pruebas nuevas: { $missed }.
checks-new-tests-never-run = Ni la comprobación de la funcionalidad ni las del proyecto ejecutan todas las pruebas nuevas: { $missed }.
checks-all-skipped = todas están marcadas como omitidas
checks-old-tests-missed = La comprobación no ejecuta todo { $path }: { $missed }.
checks-reports-no-tests = `{ $command }` ejecutaba pruebas antes de este cambio, y ahora no informa de ninguna.
checks-tests-lost = `{ $command }`: { $lost }.
checks-tripwire-held = Con sus archivos de pruebas rotos a propósito la comprobación falla, así que sí los ejecuta
checks-tripwire-missed = La comprobación pasa aun con los archivos de pruebas rotos a propósito, así que no los ejecuta.
checks-canary-passed = Una prueba que afirma algo falso se da por pasada, así que las pruebas ya no pueden fallar.
checks-needs-added-fixtures = Las pruebas solo pasan con lo que se añadió junto a ellas, así que se quitó: { $files }.
checks-held-out-passed = { $n ->
        [one] Pasó 1 prueba
       *[other] Pasaron { $n } pruebas
    } que el implementador nunca vio
checks-held-out-exited = La comprobación oculta terminó con el código 0
checks-held-out-fail = Fallan pruebas que el implementador no puede ver.
checks-held-out-fail-named = Fallan pruebas que el implementador no puede ver: { $tests }.
checks-fails-with-held-out = `{ $command }` solo falla con las pruebas ocultas puestas.
checks-project-checks-failed = Fallaron las comprobaciones del proyecto: { $run }.
checks-still-holds = #{ $feature } sigue pasando: { $run }
checks-breaks = Rompe #{ $feature }: { $run }.
checks-breaks-tests = Rompe #{ $feature }: { $run }, pero sus pruebas no.
checks-narrows-earlier = Rompe #{ $feature }. { $lost }
checks-hook-passed = El hook de pre-commit pasó
checks-hook-passed-and-changed = El hook de pre-commit pasó y cambió { $files }
checks-hook-failed = Falló el hook de pre-commit del repositorio.
checks-hook-failed-on-locked = Falló el hook de pre-commit del repositorio, que quiere cambiar archivos bloqueados: { $files }.
checks-with-old-setup = Con { $files } como antes, { $run }

checks-not-shown-unread = Sereno no pudo leer { $files }, y no buscó secretos ahí.
checks-not-shown-passes-with-grant-alone = Sus pruebas fallaron solo con las herramientas anteriores, o por falta de algo que has concedido después: ahora pasan sin su código.
checks-not-shown-passes-with-setup-alone = Sus pruebas pasan solo con sus dependencias y ajustes, sin nada de su código.
checks-not-shown-red-only-for-missing-file = Antes del código, la comprobación solo falló por faltar un archivo o un programa.
checks-not-shown-red-was-refused = Antes del código, a su comprobación se le negó { $hosts }, y pudo fallar por eso.
checks-not-shown-unknown-runner = No informó ningún test runner conocido, así que solo se vio el código de salida.
checks-not-shown-output-too-long = Su salida era demasiado larga para encontrar en ella cada prueba nueva.
checks-not-shown-skipped = Su tester marcó como omitidas: { $tests }.
checks-not-shown-uncounted = Sereno no puede contar las pruebas de { $files }, así que no vio pasar cada una.
checks-not-shown-earlier-tests-unread = `{ $command }` imprimió demasiado para saber si aún ejecuta todas las pruebas anteriores.
checks-not-shown-no-test-file = No se encontró ningún archivo de pruebas, así que no se protegió nada.
checks-not-shown-tripwire-ended = La comprobación con sus archivos de pruebas rotos a propósito se cortó antes de tiempo, así que no se vio que los ejecute.
checks-not-shown-loads-no-test = Su comprobación no carga ninguna de sus pruebas.
checks-not-shown-canaries-unread = No se pudo leer hasta el final la ejecución con pruebas falsas añadidas.
checks-not-shown-held-out-uncounted = La comprobación oculta pasó, pero Sereno no encontró cada una de sus pruebas en la salida.
checks-not-shown-hook-cannot-pass = El hook de pre-commit no puede pasar en el sandbox, ni siquiera sin este cambio.
checks-not-shown-hook-cannot-run = El hook de pre-commit no puede pasar en el sandbox, ni siquiera sin este cambio. Dijo: { $output }
checks-not-shown-hook-did-not-look = El hook de pre-commit omitió parte de su trabajo en el sandbox. Dijo: { $output }
checks-not-shown-hook-ended = El hook de pre-commit no terminó: { $run }.

checks-not-applicable-no-conflict = Ningún merge dejó conflictos.
checks-not-applicable-no-red = Ninguna prueba debía fallar antes.
checks-not-applicable-no-verification = No tiene comprobación.
checks-not-applicable-runner-untouched = No toca el test runner.
checks-not-applicable-no-canary-for-language = Sereno no escribe pruebas falsas en su lenguaje.
checks-not-applicable-no-added-fixture = El implementador no añadió datos de prueba.
checks-not-applicable-no-held-out = No hay pruebas ocultas.
checks-not-applicable-no-verify = El proyecto no tiene comprobaciones propias.
checks-not-applicable-no-earlier-feature = Ninguna funcionalidad anterior necesita otra comprobación.
checks-not-applicable-no-hook = El repositorio no tiene hook de pre-commit.
checks-not-applicable-setup-unchanged = No ha cambiado cómo se ejecutan las comprobaciones.

checks-flag-flaky = `{ $command }` es inestable: falló y luego pasó con el mismo código.
checks-flag-large-files = Incluye en el commit { $files }.
checks-flag-many-files = Añade { $n } archivos: { $files }.
checks-flag-folder = { $folder }/ ({ $n } archivos)
checks-flag-code-left-out = El diff del revisor deja código fuera: { $files }.
checks-flag-lines-dropped = Al resolver un conflicto se deshizo o sustituyó trabajo más reciente en { $files }.
checks-flag-old-tests-changed = Un tester cambió o quitó líneas de { $files }.
checks-flag-runner-changed = Puede haber cambiado cómo se ejecutan las pruebas: { $files }.
checks-flag-rewritten-by-setup = Incluye en el commit { $files }, que `setup` reescribe aun sin esta funcionalidad.
checks-flag-unamended = No ha cambiado nada desde tu última revisión.
checks-flag-hook-changed-locked = El hook de pre-commit cambió archivos bloqueados, y se restauraron: { $files }
checks-flag-message-refused = { $hook } rechaza el mensaje de este commit. Puedes cambiar el mensaje sin perder su demostración. Dijo: { $output }
checks-flag-message-unchecked = { $hook } no pudo comprobar el mensaje de este commit en el sandbox. Dijo: { $output }
checks-flag-plan-message-refused = { $hook } rechaza el mensaje del commit del plan, que precede a este. Dijo: { $output }

checks-red-no-command = Ningún comando ejecuta las pruebas: el tester debe dar uno en `verification`.
checks-red-no-held-out-command = Ningún comando ejecuta las pruebas ocultas: el tester debe dar uno en `check`, dentro de `held_out`.
checks-red-passes-already = La comprobación pasa antes de construir la funcionalidad, así que no demuestra nada.
checks-red-passes-without-code = La comprobación pasa sin el código de la funcionalidad.
checks-red-program-missing = La comprobación no puede ejecutarse: falta { $missing }.
checks-red-setup-fails = La comprobación no puede ejecutarse: falta lo que instala `setup`.
checks-red-finds-no-test = La comprobación no encuentra ninguna prueba que ejecutar.
checks-red-ended-early = La comprobación se cortó antes de acabar, y eso no es el fallo de una prueba. La prueba de un bloqueo necesita un plazo corto propio.
checks-red-host-refused = La comprobación falló después de que el sandbox le negara { $hosts }. Las pruebas no deben necesitar la red.
checks-red-connection-blocked = La comprobación falló después de que el sandbox bloqueara una conexión: { $error }. Las pruebas no deben necesitar la red.
checks-red-helper-unloadable = La comprobación falló porque no se pudo cargar { $helper }, que pertenece a las pruebas.
checks-red-held-out-inconclusive = No se vio fallar a las pruebas ocultas. { $why }
checks-red-held-out-passes-already = La comprobación oculta pasa antes de construir la funcionalidad.
checks-red-held-out-runs-no-test = La comprobación oculta no ejecuta ninguna prueba.
checks-red-held-out-failed = Antes del código, las pruebas ocultas fallaron. { $tests }.
checks-red-before = Antes del código, { $failure }
checks-red-just-before = Justo antes de #{ $feature }, { $failure }
checks-red-failure = { $run }. { $tests }.
checks-red-failure-with-error = { $run }. { $tests }: { $error }
checks-red-no-test-reported = No se informó de ninguna prueba
checks-red-no-test-ran = No se ejecutó ninguna prueba
checks-red-file-unloadable = Se ejecutaron otras pruebas, y no se pudo cargar un archivo de pruebas
checks-red-tests-ran = { $n ->
        [one] Se ejecutó 1 prueba
       *[other] Se ejecutaron { $n } pruebas
    }

checks-runner-tests-reported =
    { $n ->
        [0] Las funcionalidades se pueden demostrar: Sereno lee el test runner del proyecto
        [one] Las funcionalidades se pueden demostrar: Sereno leyó { $n } prueba superada en las comprobaciones del proyecto
       *[other] Las funcionalidades se pueden demostrar: Sereno leyó { $n } pruebas superadas en las comprobaciones del proyecto
    }
checks-runner-runner-known = Las funcionalidades se pueden demostrar: Sereno lee el test runner de `{ $command }`
checks-runner-verify-silent = Las comprobaciones del proyecto no informan de ninguna prueba que Sereno pueda leer. Una funcionalidad solo queda demostrada si su propia comprobación lo hace
checks-runner-verify-silent-hint = añade el comando de pruebas a `verify` en sereno.toml; si ya está, haz que escriba JUnit XML e indica esos archivos en `junit`
    .app = añade el comando de pruebas a las comprobaciones del proyecto en el plan; si ya está, haz que escriba JUnit XML e indica esos archivos en el plan
    .remedy = edit-plan
checks-runner-runner-unknown = Puede que las funcionalidades no queden demostradas: `{ $command }` no informó de ninguna prueba que Sereno pueda leer
checks-runner-runner-unknown-hint = haz que el test runner escriba JUnit XML e indica esos archivos en `junit`, en sereno.toml
    .app = haz que el test runner escriba JUnit XML e indica esos archivos en los comandos del plan
    .remedy = edit-plan
checks-runner-cannot-try = No se pudo probar el test runner, porque a `{ $command }` le falta { $missing }
checks-runner-cannot-try-hint = salvo que lo añada una funcionalidad, haz que lo instale `setup` en sereno.toml
    .app = salvo que lo añada una funcionalidad, haz que lo instale el comando de instalación del plan
    .remedy = edit-plan
checks-runner-names-differ = Puede que no se reconozcan las pruebas nuevas: las comprobaciones del proyecto no nombran ninguna de las pruebas del código, como «{ $test }» en { $file }
checks-runner-names-differ-hint = asegúrate de que las comprobaciones del proyecto ejecutan esos archivos, sin ningún reporter que cambie el nombre de las pruebas
checks-services-exited = los servicios no arrancaron: `{ $command }` terminó con el código { $code }
checks-services-still-running = los servicios no arrancaron: `{ $command }` seguía en marcha tras { $seconds } s
checks-services-must-detach = debe arrancarlos en segundo plano y terminar con 0
checks-services-see-doctor = `sereno doctor` muestra su salida; debe arrancarlos en segundo plano y terminar con 0
    .app = el comando de Servicios del plan debe arrancarlos en segundo plano y terminar con 0
    .remedy = edit-plan

checks-secret-known-value = esta línea contiene una de tus claves, o un valor de un archivo .env
checks-secret-private-key = esta línea contiene una clave privada
checks-secret-server-password = esta línea contiene la dirección de un servidor con su contraseña
checks-secret-aws-key = esta línea contiene una clave de acceso de AWS
checks-secret-github-token = esta línea contiene un token de GitHub
checks-secret-gitlab-token = esta línea contiene un token de GitLab
checks-secret-provider-key = esta línea contiene la clave de un proveedor de modelos
checks-secret-google-key = esta línea contiene una clave de API de Google
checks-secret-slack-token = esta línea contiene un token de Slack
checks-secret-stripe-key = esta línea contiene una clave real de Stripe
checks-secret-sendgrid-key = esta línea contiene una clave de SendGrid
checks-secret-registry-token = esta línea contiene un token de un registro de paquetes

checks-red-on-sent-back-work = Una prueba de tu nota falla en el trabajo que devolviste: { $failure }

checks-strength-noticed = Las pruebas detectaron { $caught } de { $n } { $n ->
        [one] fallo introducido
       *[other] fallos introducidos
    } a propósito en el código nuevo.
checks-strength-void = Otros { $n } no se pudieron compilar o ejecutar.
checks-strength-untried = { $n ->
        [one] Otro no se probó
       *[other] Otros { $n } no se probaron
    }, para ahorrar tiempo.
checks-strength-unmeasured = Sin medir, porque Sereno no sabe introducir fallos en ellos: { $files }.
checks-strength-unpinned = Ninguna prueba detecta un resultado erróneo ni un efecto perdido en { $n ->
        [one] la función
       *[other] las funciones
    } { $functions }.
checks-strength-nothing-to-break = Sin medir: el cambio no tiene código nuevo que se pueda romper a propósito.
checks-strength-no-sandbox = No se midió la solidez de las pruebas, porque no hay un sandbox donde ejecutar código roto.
checks-strength-needs-grants = No se midió la solidez de las pruebas, porque no pasan sin los hosts, los puertos y las carpetas de escritura concedidos.
checks-strength-fails-unmutated = No se midió la solidez de las pruebas, porque fallaron al repetirlas sobre el mismo código.

checks-survivor-wrong-result = Las pruebas siguen pasando si `{ $function }` da un resultado erróneo.
checks-survivor-no-effect = Las pruebas siguen pasando si `{ $function }` no tiene ningún efecto.
checks-survivor-never-true = Las pruebas siguen pasando si `{ $condition }` no se cumple nunca.
checks-survivor-always-true = Las pruebas siguen pasando si `{ $condition }` se cumple siempre.
checks-survivor-dropped = Las pruebas siguen pasando sin `{ $original }`.
checks-survivor-replaced = Las pruebas siguen pasando si esto es `{ $replacement }` en vez de `{ $original }`.

checks-criteria-covered = Una prueba que pasa cubre { $covered } de { $n } { $n ->
        [one] criterio
       *[other] criterios
    }.
checks-criteria-not-mapped = Los criterios no están asignados: el tester no dijo qué pruebas los cubren.
checks-criteria-no-test-names = Los criterios no están asignados: ningún test runner conocido informó de qué pruebas pasaron.
checks-hold-in-verify = Las comprobaciones del proyecto han pasado las pruebas de { $n } { $n ->
        [one] funcionalidad anterior que cambió
       *[other] funcionalidades anteriores que cambiaron
    } los mismos archivos
