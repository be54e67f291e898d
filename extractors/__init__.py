"""Internal: the trained models, their training and their scoring."""
