failure-could-not = could not { $doing }: { $cause }
