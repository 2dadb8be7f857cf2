executor-key-needed = un comando que cambia algo necesita una clave
executor-shutting-down = el proceso en segundo plano se está cerrando
executor-shutting-down-hint = inténtalo de nuevo
executor-busy = el proceso en segundo plano está trabajando
executor-project-busy = otro comando está trabajando en este proyecto
executor-project-busy-hint = inténtalo de nuevo cuando haya terminado
executor-not-open = el proyecto { $id } no está abierto
executor-not-open-hint = abre su carpeta de nuevo
executor-no-rework = ninguna funcionalidad espera a ser construida de nuevo

executor-projects-terminal-closed = este terminal está cerrado
executor-projects-make-temporary-folder = crear una carpeta temporal
executor-projects-not-full-path = «{ $path }» no es una ruta completa
executor-projects-not-full-path-hint = empiézala por / o ~/
executor-projects-path-not-utf8 = la ruta { $path } no es UTF-8
executor-projects-unknown-folder = no se conoce ningún proyecto en { $path }
executor-projects-inside-repository = está dentro del repositorio { $path }; indícalo para olvidarlo
executor-projects-gone-folders = las carpetas de estos proyectos ya no están: { $gone }
