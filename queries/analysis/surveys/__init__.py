"""Counts over every matching paper: surveys of a topic, comparisons, and the record of a method or dataset."""
