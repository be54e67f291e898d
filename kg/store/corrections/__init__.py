"""Users' corrections: what each one changes, and the log that keeps them."""
