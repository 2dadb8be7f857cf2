projects-terminal-closed = este terminal está cerrado
projects-make-temporary-folder = crear una carpeta temporal
projects-not-full-path = «{ $path }» no es una ruta completa
projects-not-full-path-hint = empiézala por / o ~/
projects-path-not-utf8 = la ruta { $path } no es UTF-8
projects-unknown-folder = no se conoce ningún proyecto en { $path }
projects-inside-repository = está dentro del repositorio { $path }; indícalo para olvidarlo
projects-gone-folders = las carpetas de estos proyectos ya no están: { $gone }
