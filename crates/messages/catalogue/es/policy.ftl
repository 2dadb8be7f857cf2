policy-read-only-role = el rol { $role } no cambia archivos en el worktree; pon en tu resultado lo que deba cambiar, y escribe los archivos temporales en /tmp con un comando de shell
policy-outside-tree = { $path } está fuera del worktree; da una ruta de dentro, relativa a su carpeta raíz
policy-git-path = { $path } pertenece a git, que aquí es de solo lectura; cambia solo los archivos del proyecto
policy-system-path = { $path } está fuera del worktree y es de solo lectura; escribe en el worktree o en /tmp
policy-no-privileges = { $program } no está disponible: el sandbox no concede más permisos. Instala dentro del proyecto (un entorno virtual, node_modules), o nombra en tu resultado el paquete del sistema que falta
policy-kills-by-name = parar procesos por nombre o puerto puede afectar a otros que no son tuyos; guarda el id de lo que arranques (`server & pid=$!`) y usa `kill $pid`
policy-git-alias = un alias de git oculta lo que ejecuta; usa el propio comando de git
policy-git-writes = `git { $verb }` no está permitido, porque aquí git es de solo lectura: { $instead }
policy-too-long = el comando ocupa más de 128 KiB; escribe antes el texto largo en un archivo
policy-has-nul = el comando contiene un carácter NUL, que bash no admite; escríbelo como \0
policy-too-complex = el comando está demasiado anidado para comprobarlo; divídelo en otros más simples
policy-invalid-syntax = el comando no se pudo leer como bash: { $cause }; corrígelo, o escríbelo en un script y ejecútalo
policy-not-checked = no se pudo comprobar el comando: { $cause }; inténtalo de nuevo

policy-edit-instead = podría descartar trabajo. Para deshacer un cambio, edita el archivo; `git show HEAD:path` lo muestra como estaba
policy-use-plain-tools = usa mv o rm sin git
policy-apply-to-files = aplica el parche solo a los archivos
policy-leave-uncommitted = Sereno hace el commit de tu trabajo, así que deja los cambios en los archivos

policy-parser-gave-up = el analizador se rindió
policy-unclosed-substitution = hay un $( sin cerrar
policy-invalid-descriptor = { $number } no es un descriptor de archivo

policy-sudo-dropped = se quitó sudo: el sandbox no lo tiene, y esto no lo necesita
policy-watch-dropped = se quitó { $option }: con esa opción, el comando no acabaría nunca

policy-approve-edit = en modo supervisado, cada edición necesita tu aprobación
policy-approve-command = en modo supervisado, cada comando necesita tu aprobación
policy-approve-tool-call = en modo supervisado, cada llamada a una herramienta necesita tu aprobación
