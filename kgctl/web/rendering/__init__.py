"""The Jinja environment, and the layouts of what the templates draw."""
