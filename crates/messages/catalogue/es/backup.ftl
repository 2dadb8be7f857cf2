backup-encode = codificar el plan
backup-read = leer { $path }
