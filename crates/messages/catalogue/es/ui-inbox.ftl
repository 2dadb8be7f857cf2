ui-inbox-allow-for-this-project = Permitir en este proyecto
ui-inbox-allow-for-this-run = Permitir en esta ejecución
ui-inbox-allow-once = Permitir una vez
ui-inbox-ask-again = Volver a preguntarme
ui-inbox-asks-you = Te pregunta
ui-inbox-call = Llamar a
ui-inbox-call-this-tool = ¿Llamar a esta herramienta?
ui-inbox-denied-hosts = Hosts que has denegado
ui-inbox-deny = Denegar
ui-inbox-edit = Editar
ui-inbox-empty-help = Aquí aparecen las preguntas de los agentes y las funcionalidades bloqueadas de todos los proyectos.
ui-inbox-every-project = Todos los proyectos
ui-inbox-expiry = Se dará por denegado en { $span } ({ $time })
ui-inbox-get-a-copy-of = Recibir una copia de
ui-inbox-get-the-variable = Recibir la variable
ui-inbox-grant-this = ¿Conceder esto al sandbox?
ui-inbox-held-up = Retenidas
ui-inbox-holds-dependants = Una parte está simulada, así que las que la necesitan esperan
ui-inbox-make-this-edit = ¿Hacer este cambio?
ui-inbox-once = una vez
ui-inbox-permissions = Permisos
ui-inbox-project-set-up = Instalación del proyecto
ui-inbox-reach = Acceder a
ui-inbox-reach-hosts =
    { $n ->
        [one] ¿Acceder a un host?
       *[other] ¿Acceder a { $n } hosts?
    }
ui-inbox-read = Leer
ui-inbox-read-this-file = ¿Leer este archivo?
ui-inbox-revoke = Revocar
ui-inbox-run-broken-code = Ejecutar código roto a propósito,
ui-inbox-run-the-command = Ejecutar el comando
ui-inbox-run-this-command = ¿Ejecutar este comando?
ui-inbox-take-a-look = Echar un vistazo
ui-inbox-until-the-run-ends = hasta que termine la ejecución
ui-inbox-until-you-revoke-it = hasta que lo revoques
ui-inbox-use-your-login-for = Usar tus credenciales de
ui-inbox-waiting-for-you = Te está esperando
ui-inbox-what-you-have-allowed = Lo que has permitido
ui-inbox-with-checks-access = con todo el acceso que tienen las comprobaciones
ui-inbox-write-in = Escribir en
ui-inbox-tick-one = Marca al menos uno para permitirlo
