"""The JSON API's routes, under /api/."""
