"""The training loop, each model's trainer, the labelled corpora and the scorers."""
