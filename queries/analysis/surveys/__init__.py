"""Counts over every matching paper: a topic's survey, a comparison, a method's or dataset's record."""
