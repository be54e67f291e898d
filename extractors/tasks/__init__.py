"""The multi-label classifier that gives a paper its tasks."""
