failure-could-not = no se pudo { $doing }: { $cause }
failure-hint = sugerencia: { $hint }
failure-file-read = leer { $path }
failure-file-write = escribir { $path }
failure-file-make = crear { $path }
failure-file-open = abrir { $path }
failure-file-move = mover { $path }
failure-file-remove = eliminar { $path }
