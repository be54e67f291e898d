"""Training and scoring the task classifier."""
