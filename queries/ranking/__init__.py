"""Ordering what matched, and saying why when nothing did."""
