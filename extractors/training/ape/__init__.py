"""Training and scoring APE."""
