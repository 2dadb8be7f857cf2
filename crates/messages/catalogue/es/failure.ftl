failure-could-not = no se pudo { $doing }: { $cause }
