ui-journeys-empty = Ningún agente ha usado aún el producto
ui-journeys-empty-help = Un agente puede arrancar el producto y usarlo como lo harían tus usuarios. Aquí aparece lo que hizo y lo que vio.
ui-journeys-failing =
    { $n ->
        [one] { $n } falla
       *[other] { $n } fallan
    }
ui-journeys-fix = Su corrección, { $id }
ui-journeys-help = Un recorrido es algo que un usuario viene a hacer. Son la palabra del agente, así que no cambian si una funcionalidad está demostrada. El que falla se convierte en una corrección, que se demuestra como cualquier otra.
ui-journeys-in-use = Un agente está usando el producto
ui-journeys-in-use-help = Prueba lo que harían tus usuarios, en el sandbox. Sus recorridos aparecen en Revisión.
ui-journeys-joins-run = Esto cuesta dinero, del presupuesto de la ejecución en marcha. Un agente usa el producto en cuanto haya uno libre, y la ejecución construye una corrección para cada recorrido que falle.
ui-journeys-kept-back = De esta ejecución se reservan { $span } y { $amount } para que un agente pruebe lo construido como lo haría un usuario.
ui-journeys-no-result = El último intento de usar el producto se quedó corto
ui-journeys-none = Aún no hay
ui-journeys-other-screenshots = Otras capturas
ui-journeys-outdated = El producto ha cambiado desde estos recorridos
ui-journeys-requested = Un agente usará el producto en cuanto haya uno libre
ui-journeys-saw = Qué vio
ui-journeys-see = Ver los recorridos
ui-journeys-session = La sesión del agente
ui-journeys-starts-run = Esto cuesta dinero. Inicia una ejecución en la que un agente usa el producto y otros construyen una corrección para cada recorrido que falle. No construye nada más, y tiene un presupuesto de { $amount }.
ui-journeys-steps = Qué hizo
ui-journeys-title = Un agente usó el producto
ui-journeys-to-features =
    { $n ->
        [one] Revisar { $n } funcionalidad
       *[other] Revisar { $n } funcionalidades
    }
ui-journeys-transcript = Comandos y salida, tal como los copió el agente
ui-journeys-under-way = En curso
ui-journeys-use-now = Usar el producto
ui-journeys-use-now-button = Que un agente lo use ahora…
ui-journeys-use-now-title = ¿Hacer que un agente use el producto ahora?
ui-journeys-watch = Ver cómo lo usa
ui-journeys-working =
    { $n ->
        [one] { $n } funciona
       *[other] { $n } funcionan
    }
