"""Internal: one module per source of papers."""
