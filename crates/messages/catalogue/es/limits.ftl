limits-stops-before-start = la hora de parar no es posterior a la de inicio
limits-no-budget = el presupuesto debe ser mayor que cero
limits-zero-count = los trabajos y las funciones empiezan en 1
