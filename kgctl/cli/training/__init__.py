"""The `train`, `eval` and `data` commands."""
