"""An answer as JSON, as flat rows and as HTML for a notebook."""
