"""The local web page, its JSON API, and the templates that the report shares with it."""
