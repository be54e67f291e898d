"""Which claims and papers fit a query's slots and filters."""
