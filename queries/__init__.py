"""Internal: question parsing, the embedding index, ranking and exports."""
