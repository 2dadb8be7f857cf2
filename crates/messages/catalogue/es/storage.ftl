storage-discard-worktree = descartar el árbol de trabajo de { $path }
storage-disk-full = el disco que contiene { $path } está lleno
storage-free-space = libera espacio y continúa con `sereno run`
storage-retire-worktrees = retirar los árboles de trabajo sin usar
storage-read-logins = leer las sesiones guardadas del navegador
storage-sign-in-again = vuelve a iniciar sesión en el navegador
