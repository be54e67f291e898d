"""Adding papers to a home's graph."""
