common-sentences = { $sentences }
common-lines = { $lines }
common-list = { $items }
common-list-and-more = { $items } and { $more } more
