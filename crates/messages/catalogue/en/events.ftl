events-starts-later = The run starts later
events-low-battery = The battery is low. The run goes on once the machine is plugged in
events-other = { $message }
