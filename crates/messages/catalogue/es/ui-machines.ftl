ui-machines-key-encrypted = Clave guardada cifrada

ui-machines-machines = Máquinas
ui-machines-machine = Máquina
ui-machines-this-machine = Esta máquina
ui-machines-help = La noche puede ejecutarse en otra máquina que siga encendida, para que puedas cerrar esta. Sereno llega a ella con tu propio ssh, y no abre ningún puerto.
ui-machines-add-a-machine = Añadir una máquina
ui-machines-reached-by = Cómo se llega a ella
ui-machines-by-ssh = Por ssh
ui-machines-by-command = Con un comando, como WSL
ui-machines-name = Nombre
ui-machines-name-help = Cómo la llama Sereno
ui-machines-destination = Destino
ui-machines-destination-help = Como se lo das a ssh, o ssh://yo@servidor:2222
ui-machines-command = Comando
ui-machines-command-help = Un prefijo que ejecuta allí un programa
ui-machines-fill-in-both = Rellena antes los dos campos
ui-machines-add-and-check = Añadir y comprobar
ui-machines-replace = Sustituir la dirección de { $name }
ui-machines-check = Comprobar
ui-machines-checking = Comprobando { $name }…
ui-machines-install = Instalar allí esta versión
ui-machines-installing = Copiando Sereno a ~/.local/bin de { $name }…
ui-machines-start-at-boot = Iniciar Sereno al arrancar
ui-machines-turn-off = Desactivar
ui-machines-set-up-an-agent = Configurar un agente
ui-machines-its-agents-and-keys = Sus agentes y claves
ui-machines-remove = Quitar
ui-machines-settings-of = Ajustes de
ui-machines-settings-of-help = Cada máquina tiene sus propios agentes, claves y límites.

ui-machines-choose-machine = Elegir su máquina…
ui-machines-move-title = ¿Dónde se ejecuta { $name }?
ui-machines-move-help = Otra máquina recibe una copia del repositorio, y construye con sus propios agentes y claves. Aceptar sigue cambiando tu copia de aquí.
ui-machines-run-it-here = Ejecutarlo aquí
ui-machines-run-it-on = Ejecutarlo en { $name }
ui-machines-runs-there-already = Ya se ejecuta ahí
ui-machines-plan-stays = «{ $title }» se queda donde está
ui-machines-plan-stays-help = El plan y su trabajo se conservan, y vuelven cuando elijas de nuevo esa máquina.

ui-machines-name-offline = { $name } · sin conexión
ui-machines-connecting = Conectando con { $name }… Este es el último estado conocido.
ui-machines-is-offline = No hay conexión con { $name }.
ui-machines-last-known = Este es el último estado conocido. Una ejecución allí no necesita la conexión.
ui-machines-last-known-at = Último estado conocido: { $time }. Una ejecución allí no necesita la conexión.
ui-machines-shown-when-online = Esto se verá cuando vuelva la conexión.
ui-machines-connect-now = Conectar ahora
ui-machines-needs-connection = No es posible sin conexión con { $name }

ui-machines-ssh-asks = ssh pregunta, de camino a { $name }
ui-machines-ssh-answer = Tu respuesta
ui-machines-ssh-not-kept = Va a ssh, y Sereno no la guarda.
ui-machines-connect = Conectar
ui-machines-yes-connect = Sí, conectar

ui-machines-accepted-on-phone = { $ids } de { $name }: aceptado desde tu teléfono.
ui-machines-confirm-help = Nada llega a { $base } hasta que lo confirmes aquí.
ui-machines-confirm = Confirmar…
