host-make-folder = crear la carpeta { $folder }
host-measure-free-space = medir el espacio libre
host-watch-files = vigilar archivos
host-keep-awake = mantener despierto el equipo
host-reach-webhook = contactar con el webhook

host-expected-variable = se esperaba el nombre de una variable de entorno, sin su valor
host-expected-url = la dirección del servidor debe ser una URL que empiece por http:// o https://
host-expected-plain-url = la dirección del servidor no puede llevar usuario ni consulta; guarda su clave con `sereno key set`
host-expected-full-path = se esperaba una ruta completa, o una que empiece por ~/
host-expected-repository-path = se esperaba una ruta dentro del repositorio, como .env
host-expected-host = se esperaba un host como example.com, example.com:8443 o *.example.com, no una URL
host-expected-port = se esperaba un puerto entre 1024 y 65535
host-expected-positive = se esperaba un número entero mayor que cero
host-expected-dollars = se esperaban dólares como un número mayor que cero, por ejemplo 25 o 2.5
host-expected-duration = se esperaba una duración con su unidad, como "90s", "30m" o "1h 30m"
host-expected-size = se esperaba un tamaño con su unidad, como "512 MB" u "8 GB"
host-expected-server-command = un servidor de herramientas necesita un `command`, como ["my-server", "--stdio"]

host-unexpected-field = es de un tipo que no admite `{ $field }`
host-invalid-price = tiene un `price` que no es una cantidad de dólares
host-needs-command = necesita un `command`, como ["my-agent", "--yes"]
host-needs-provider = necesita un `provider`: anthropic, openai u openai-compatible
host-needs-model = necesita un `model`
host-needs-base-url = necesita la `base_url` de su servidor
host-needs-login-files = necesita en su `login` unos `files` que estén dentro de su carpeta de configuración, como ["auth.json"]
host-needs-login-command = tiene un `command` vacío en su `login`

host-not-unicode = el archivo no es texto UTF-8
host-not-unicode-hint = guárdalo como UTF-8
host-not-toml = config.toml no es TOML válido: { $cause }
host-not-table = un ajuste que debería ser una tabla no lo es
host-key-in-file = una clave no puede guardarse en config.toml
host-key-in-file-hint = borra esta línea y ejecuta `sereno key set NAME`, con el nombre del agente
host-invalid-agent = el agente `{ $agent }` { $problem }
host-unknown-role = no existe el rol `{ $role }`
host-unknown-role-hint = usa { $roles }
host-unknown-agent = el rol `{ $role }` nombra al agente `{ $agent }`, que no está configurado
host-unknown-agent-hint = añade [agents.{ $agent }], o nombra otro agente
host-no-agent-for-role = hay varios agentes configurados, y ninguno es el { $role }
host-no-agent-for-role-hint = define `default` en [roles], en config.toml
host-misplaced-unconfined = `allow_unconfined` va en [sandbox]
host-needs-name-and-model = un agente necesita un nombre y un modelo
host-needs-address = un agente compatible con OpenAI necesita la dirección de su servidor

host-key-unnamed = la clave no tiene nombre
host-key-unnamed-hint = da el nombre de su agente
host-key-empty = la clave está vacía
host-key-empty-hint = copia solo la clave y pégala de nuevo
host-key-multiline = la clave tiene más de una línea
host-key-multiline-hint = copia solo la clave y pégala de nuevo
host-key-invalid-character = la clave contiene un espacio o un carácter que ninguna clave tiene
host-key-invalid-character-hint = copia solo la clave y pégala de nuevo
host-key-too-long = la clave tiene más de { $most } caracteres
host-key-too-long-hint = copia solo la clave y pégala de nuevo
host-key-too-long-for-keychain = la clave es demasiado larga para este llavero, cuyo límite es { $most }
host-key-too-long-for-keychain-hint = { $otherwise }
host-keychain-silent = el llavero no responde; puede que esté pidiendo su contraseña
host-keychain-silent-hint = desbloquéalo e inténtalo de nuevo; o { $otherwise }
host-keychain-absent = este equipo no tiene llavero
host-keychain-absent-hint = { $otherwise }; o arranca un llavero y ejecuta `sereno shutdown`
host-keychain-locked = el llavero está bloqueado
host-keychain-locked-hint = desbloquéalo e inténtalo de nuevo; o { $otherwise }
host-keychain-broken = el llavero no funciona: { $cause }
host-keychain-broken-hint = { $otherwise }; o arranca un llavero y ejecuta `sereno shutdown`
host-keychain-entry-unusable = la entrada de { $name } en el llavero no se puede usar
host-keychain-entry-unusable-hint = bórrala en la aplicación del llavero, y ejecuta después `sereno key set { $name }`

host-no-home = este usuario no tiene carpeta personal
host-no-home-hint = define HOME
host-no-git-for-windows = Git para Windows, cuyo bash ejecuta todas las órdenes, no está en el PATH
host-no-git-for-windows-hint = instálalo con `winget install Git.Git`
host-power-silent = no se pudo mantener despierto el equipo: el sistema no responde

host-webhook-scheme = la dirección de un webhook debe empezar por https:// o http://
host-webhook-timeout = no se pudo contactar con el webhook: no respondió en { $seconds } s
host-webhook-no-connection = no se pudo contactar con el webhook: no se pudo conectar
host-webhook-status = el webhook respondió { $status }
host-webhook-status-hint = revisa su dirección y su tipo

host-server-on-port = Servidor de modelos en el puerto { $port }

host-correct-line = corrige esa línea e inténtalo de nuevo
host-avoid-keychain = nombra una variable con `key_env` en config.toml, o ejecuta `sereno key set { $name } --in-memory` para usar una clave hasta que Sereno se cierre
