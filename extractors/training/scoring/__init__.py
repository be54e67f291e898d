"""Scores: the paper's protocol, the strict end-to-end one, and their intervals."""
