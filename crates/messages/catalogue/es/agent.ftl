agent-write-codex-settings = escribir los ajustes de Codex
agent-keep-login = guardar la sesión renovada del agente
agent-open-relay = abrir el intermediario que guarda la clave del agente

agent-out-of-time = a la sesión se le acabó el tiempo tras { $time }
agent-out-of-turns = la sesión gastó sus { $turns } turnos
agent-out-of-context = a la sesión se le acabó el contexto
agent-over-sandbox-limit = la sesión { $exceeded }
agent-repeated-calls = el agente repetía las mismas llamadas
agent-not-done = no había acabado tras { $turns } turnos
agent-context-full = el contexto de { $name } está lleno
agent-own-limit = { $name } alcanzó un límite propio

agent-prompt-too-long = el prompt por sí solo no cabe en el contexto del modelo
agent-prompt-too-long-hint = elige un modelo más grande, o amplía el contexto del servidor
    .remedy = agents
agent-unusable-answers = el modelo dio { $count } respuestas inservibles seguidas: { $cause }
agent-unusable-answers-hint = elige un modelo que use bien las herramientas
    .remedy = agents
agent-each-truncated = todas llegaron al límite de salida
agent-not-signed-in = { $name } no ha iniciado sesión
agent-not-signed-in-hint = inicia sesión desde Ajustes, o con `sereno agent login { $name }`
    .app = inicia sesión desde Ajustes
    .remedy = agents
agent-login-withdrawn = { $name } necesita una clave de API: Google ya no permite a particulares iniciar sesión en Gemini CLI
agent-login-withdrawn-hint = ejecuta `sereno agent add { $name } --with-key` y `sereno key set { $name }`; para iniciar sesión con la cuenta de una organización, exporta GOOGLE_CLOUD_PROJECT, ejecuta `sereno shutdown` y vuelve a intentarlo desde ese terminal
    .app = dale una clave de API en Ajustes
    .remedy = agents
agent-unknown-sign-in = Sereno no sabe cómo inicia sesión { $name }
agent-unknown-sign-in-hint = dale un `login` en config.toml, o una clave con `key_name` y `key_as`
    .app = dale un comando de inicio de sesión o una clave en Ajustes
    .remedy = agents
agent-was-refused = { $name } fue rechazado: { $cause }
agent-unknown-model = { $name } fue rechazado: { $cause }
agent-unknown-model-hint = revisa `model` en [agents.{ $name }], en config.toml
    .app = revisa el modelo de este agente en Ajustes
    .remedy = agents
agent-must-wait = { $name }: { $cause }
agent-failed = { $name } falló: { $cause }
agent-failed-hint = la salida de su sesión dice más
agent-declined = { $name } rechazó la tarea: { $cause }
agent-declined-hint = redacta la funcionalidad de otro modo, o elige otro agente
    .remedy = agents
agent-reserve-reached = { $name } ha usado el { $used } % de un límite de su suscripción, y `subscription_reserve` te reserva el { $reserve } %
    .app = { $name } ha usado el { $used } % de un límite de su suscripción, y tus ajustes te reservan el { $reserve } %
agent-turn-interrupted = su turno se interrumpió
agent-stop-reason = se detuvo por el motivo { $reason }
agent-model-rejected = { $name } no puede usar su `model`: { $cause }
agent-model-rejected-hint = revisa [agents.{ $name }] en config.toml
    .app = revisa este agente en Ajustes
    .remedy = agents
agent-wrong-version = { $name } habla la versión { $version } del Agent Client Protocol, no la 1
agent-wrong-version-hint = revisa [agents.{ $name }] en config.toml
    .app = revisa este agente en Ajustes
    .remedy = agents
agent-idle = { $name } no dijo nada durante { $time }
agent-idle-hint = revisa su `command` en config.toml
    .app = revisa el comando de este agente en Ajustes
    .remedy = agents
agent-exited-early = { $name } terminó con el código { $status } antes de acabar; { $output }
agent-exited-early-hint = actualízalo, o revisa su `command` en config.toml; los archivos que necesite van en `read`, en [sandbox]
    .app = actualízalo, o revisa su comando en Ajustes, donde también puedes dejar que el sandbox lea los archivos que necesite
    .remedy = agents
agent-fell-silent = { $name } dejó de responder antes de acabar; { $output }
agent-fell-silent-hint = actualízalo, o revisa su `command` en config.toml; los archivos que necesite van en `read`, en [sandbox]
    .app = actualízalo, o revisa su comando en Ajustes, donde también puedes dejar que el sandbox lea los archivos que necesite
    .remedy = agents
agent-exited = { $name } terminó con el código { $status }, y { $problem }; { $output }
agent-exited-hint = arregla lo que indica su salida; solo recibe las variables y los hosts que config.toml le asigna
    .app = arregla lo que indica su salida; solo recibe las variables y los hosts que tiene en Ajustes
    .remedy = agents
agent-no-output = no escribió nada
agent-output-ends = su salida acaba así:
    { $end }
agent-empty-command = el comando del agente está vacío
agent-empty-command-hint = define su `command` en config.toml
    .app = revisa el comando de este agente en Ajustes
    .remedy = agents
agent-no-result = el agente no dejó ningún resultado
agent-result-unreadable = no se pudo leer el resultado del agente: { $cause }
agent-result-not-object = el resultado del agente no es un objeto JSON: { $cause }
agent-asked-to-wait = el agente pidió que se le volviera a llamar más tarde
agent-invalid-retry-at = el retry_at del agente no es una hora: { $value }
agent-invalid-retry-at-hint = haz que dé una hora RFC 3339 con su zona, como 2026-03-28T05:00:00Z

agent-check-key-command = inicia sesión de nuevo en la herramienta de la nube, o cambia el `key_command` de { $name }
agent-check-key = revisa la clave, el crédito y el modelo de { $name }; en Ajustes puedes cambiar la clave
agent-sign-in = inicia sesión desde Ajustes, o con `sereno agent login { $name }`
    .app = inicia sesión desde Ajustes
    .remedy = agents
agent-check-settings = revisa [agents.{ $name }] en config.toml
    .app = revisa este agente en Ajustes
    .remedy = agents
agent-grant-read = revisa `command` en config.toml, y añade lo que necesite a `read` en [sandbox]
    .app = revisa su comando en Ajustes, y deja que el sandbox lea lo que necesite
    .remedy = settings-sandbox
agent-developer-mode = en Windows, un enlace requiere el modo de desarrollador

agent-claude-terms = Este es el inicio de sesión del propio Claude Code. Sereno ejecuta ese programa sin modificarlo, y nunca lee su token.
    Anthropic permite una suscripción para tu uso personal ordinario. Para un equipo, un servicio o el trabajo de otras personas, da al agente { $name } una clave de API.
    Las ejecuciones consumen los límites de tu plan. Si has activado los créditos de uso, el trabajo que los supere se cobra, hasta el presupuesto de la ejecución.
    Las condiciones: https://code.claude.com/docs/en/legal-and-compliance
agent-codex-device-code = Codex inicia sesión con un código de dispositivo, que ChatGPT rechaza hasta que lo actives.
    Antes de abrir el enlace, activa la autorización con código de dispositivo para Codex en Configuración, Seguridad de ChatGPT. En un espacio de trabajo, debe hacerlo quien lo administre.
    Si no puedes, da al agente { $name } una clave de API.
agent-opencode-methods = Elige un método que pida un código o una clave, como "headless": tu navegador no puede conectar con el sandbox.
    Anthropic no permite usar una suscripción a Claude en OpenCode. Para eso, usa Claude Code.
agent-gemini-accounts = Elige Google, inicia sesión con la cuenta de tu organización y luego escribe /quit.
    Una cuenta personal necesita una clave de API, que puedes dar al agente { $name }.

agent-retrying = { $reason }; se reintenta en { $delay }
agent-cli-retrying = { $name } lo intenta de nuevo: { $cause }
agent-uses-credits = { $name } se cobra ahora de tus créditos de uso, que cuentan para el presupuesto
agent-resumes = Otro intento: el agente continúa su conversación anterior, y se le dice qué corregir
agent-compacting = la conversación es demasiado larga; empieza otra a partir de lo hecho
agent-model-notes = notas del modelo: { $text }
agent-sub-agent-said = el subagente dijo: { $text }
agent-truncated = la respuesta llegó al límite de salida; no se ejecutó ninguna de sus llamadas
agent-unreadable-call = no se pudo leer una llamada: { $cause }
agent-repeating = el modelo se repite, y se le avisa
agent-stopped-without-result = el modelo paró sin entregar un resultado
agent-late-answer = llegó una respuesta después de cancelar, y no se aplicó
agent-late-result = el resultado llegó después de cancelar, y no se aplicó
agent-did-not-exit = el agente entregó su resultado pero no terminó, y se le detuvo
agent-server-failed = el servidor de herramientas { $name } no arrancó: { $cause }
agent-ran-instead = se ejecutó `{ $command }` en su lugar: { $why }
agent-not-allowed = no se permitió tal como se pidió: { $reason }

agent-done = hecho
agent-call-failed = falló
agent-cancelled = cancelado
agent-lines = { $count } { $count ->
    [one] línea
   *[other] líneas
}
agent-files = { $count } { $count ->
    [one] archivo
   *[other] archivos
}
agent-more-than = más de { $shown }
agent-exit = código { $status }
agent-timed-out = detenido tras { $time }
agent-sandbox-ended = interrumpido, con resultado desconocido: el sandbox terminó, con todo lo que se ejecutaba en él
agent-process = proceso { $id }: { $state }
agent-running = en marcha
agent-stopped = detenido

agent-unknown-tool = no hay ninguna herramienta llamada { $tool }; las herramientas son { $tools }
agent-unknown-server-tool = ningún servidor tiene la herramienta { $tool }
agent-input-not-object = la entrada de { $tool } no era un objeto JSON
agent-invalid-input = la entrada de { $tool } es incorrecta: { $cause }
agent-finish-not-json = el resultado no es un objeto JSON: { $cause }
agent-denied = denegado: { $reason }
agent-refused = Rechazado: { $reason }
agent-run-instead = Rechazado: { $reason }. Ejecuta esto en su lugar: { $command }
agent-session-ending = la sesión está terminando
agent-past-end = el archivo solo tiene { $lines }
agent-no-text = no hay texto en { $path }
agent-too-many-processes = ya hay { $most } procesos en marcha; detén uno antes
agent-unknown-process = no existe el proceso { $id }
agent-no-answer = no llegó respuesta en { $time }; el resultado se desconoce
agent-server-said = { $cause }. El servidor dijo: { $said }
agent-sub-agent-unfinished = El subagente no terminó: { $cause }.
agent-no-report = no dio ningún informe
agent-budget-spent = el presupuesto está agotado
agent-was-cancelled = se canceló
