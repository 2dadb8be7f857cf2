shell-keeps-ending = el proceso en segundo plano se cae una y otra vez
shell-keeps-ending-hint = mira el diagnóstico en Ajustes, y luego continúa desde el tablero
    .remedy = settings-app
shell-not-local = solo se puede abrir una página de esta máquina, y { $address } no lo es
shell-no-browser = el navegador no se abrió
shell-no-browser-hint = abre tú { $address } en tu navegador

shell-open = Abrir Sereno
shell-pause = Pausar
shell-resume = Reanudar
shell-stop = Detener
shell-quit = Salir (la ejecución sigue)
shell-command-failed = No se pudo hacer
shell-resume-failed = La ejecución no pudo continuar
shell-choose-file = Elige un PRD o un plan
shell-choose-folder = Elige la carpeta del proyecto

shell-doing-send = enviar el comando
shell-doing-ask-for-file = pedir un archivo
shell-doing-open-browser = abrir el navegador
shell-doing-read-autostart = leer qué arranca al iniciar sesión
shell-doing-change-autostart = cambiar qué arranca al iniciar sesión
