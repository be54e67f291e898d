"""Replies as compact text, which takes a fraction of the tokens of the JSON."""
