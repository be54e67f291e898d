"""One way to open a file, and one way to write it."""
