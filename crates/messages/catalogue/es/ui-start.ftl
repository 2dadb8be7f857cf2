ui-start-allow-web = Dejar que el planificador lea la web, solo esta vez
ui-start-allow-web-help = Busca bibliotecas y herramientas que ya hagan el trabajo. Podrá acceder a cualquier host público.
ui-start-branch-note = Tu rama solo cambia cuando aceptas.
ui-start-browse = Examinar…
ui-start-change = Cambiar
ui-start-choose-a-file = Elegir un archivo…
ui-start-choose-a-file-instead = Mejor elegir un archivo…
ui-start-constraints = Restricciones
ui-start-create-repository = Crearlo y seguir
ui-start-demo-help = Un proyecto pequeño va del PRD a los commits aceptados. No necesita clave: las respuestas del modelo están grabadas.
ui-start-drop-a-prd-here = Suelta aquí un PRD
ui-start-dropped-several = Has soltado { $n } archivos
ui-start-dropped-several-help = Un plan parte de uno solo, así que este es el primero.
ui-start-folder-placeholder = La ruta completa de un repositorio o de una carpeta nueva
ui-start-choose-a-prd-folder = Elegir una carpeta…
ui-start-included = Con él vienen: { $files }
ui-start-left-out = El planificador no verá esto
ui-start-formats = Un PRD dice qué quieres construir. Markdown, texto, Word o PDF, o un plan que ya tengas
ui-start-import-the-plan = Importar el plan
ui-start-just-a-task = Solo una tarea…
ui-start-name-of-the-project = Nombre del proyecto
ui-start-no-folder-hint = indica tu repositorio o una carpeta nueva donde construir
ui-start-no-folder-is-chosen = no has elegido ninguna carpeta
ui-start-no-repository = Aquí aún no hay un repositorio git
ui-start-no-source-error = aún no hay nada de lo que partir
ui-start-no-source-hint = suelta un PRD arriba, o elige o pega uno
ui-start-out-of-scope = Fuera de alcance
ui-start-paste-or-type = Pegar o escribir
ui-start-plan-features =
    { $n ->
        [one] Un plan de una funcionalidad, tomado tal cual
       *[other] Un plan de { $n } funcionalidades, tomado tal cual
    }
ui-start-prd-placeholder = ¿Para qué sirve, quién lo usa y qué debe hacer?
ui-start-prd-words =
    { $n ->
        [one] Un PRD de una palabra
       *[other] Un PRD de { $n } palabras
    }
ui-start-purpose = Propósito
ui-start-reading = Leyendo…
ui-start-recent-projects = Proyectos recientes
ui-start-repository-or-new-folder = Repositorio o carpeta nueva
ui-start-see-it-work-first = Míralo funcionar primero
ui-start-set-aside = Apartarlo y seguir
ui-start-set-aside-help = Un plan nuevo lo aparta. Lo que ha construido se queda en la rama { $branch }.
ui-start-tagline = Aprueba esta noche una especificación y un plan. Despierta con un commit probado por cada funcionalidad.
ui-start-template-behaviour = Un comportamiento por línea, con un ejemplo de su entrada y su resultado.
ui-start-template-constraints = Lenguaje, bibliotecas y cifras que cumplir, si tienes algo pensado.
ui-start-template-purpose = Para qué sirve y quién lo usa.
ui-start-try-the-demo = Probar la demo
ui-start-unfinished-plan = «{ $title }» no está terminado aquí
ui-start-unusable-file = Este archivo no se puede usar
ui-start-use-a-template = Usar una plantilla
ui-start-what-it-must-do = Qué debe hacer
ui-start-what-shall-we-build = ¿Qué construimos?
ui-start-where-to-build-it = Dónde construirlo
ui-start-who-builds-it = Quién lo construye
ui-start-write-the-spec = Escribir la especificación
ui-start-inside-repository = Esta carpeta vacía está dentro de otro repositorio
ui-start-own-repository = Crear en ella un repositorio propio
ui-start-enclosing-repository = Construir como parte de ese repositorio
