"""What every model needs in order to run: devices, precision, batching and weight files."""
