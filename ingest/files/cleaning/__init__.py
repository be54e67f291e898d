"""Turning exported titles and abstracts into plain prose."""
