"""Each step takes from a sentence the words that it understands."""
