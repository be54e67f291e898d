"""URL parameters, which the pages and the API share."""
