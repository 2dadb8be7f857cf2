failure-could-not = no se pudo { $doing }: { $cause }
failure-hint = sugerencia: { $hint }
