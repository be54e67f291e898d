"""Training the extractor, and scoring it by the MKG paper's protocol."""
