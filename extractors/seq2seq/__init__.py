"""The query-guided extractor: an encoder-decoder whose every answer is a span of the abstract."""
