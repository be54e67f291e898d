"""De-duplicating papers. They are a function of the set of records, so import order doesn't matter."""
