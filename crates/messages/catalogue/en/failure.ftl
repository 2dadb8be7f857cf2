failure-could-not = could not { $doing }: { $cause }
failure-hint = hint: { $hint }
