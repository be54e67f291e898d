"""Fetching training data, training the models and scoring them."""
