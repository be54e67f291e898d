"""Answers "how to improve X for task Y" from the research literature."""
