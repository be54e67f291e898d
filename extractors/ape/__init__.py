"""APE, event argument extraction with a prefix shared among datasets and an adapter for each."""
