events-starts-later = La ejecución empieza más tarde
events-low-battery = Queda poca batería. La ejecución sigue cuando enchufes el equipo
events-other = { $message }
