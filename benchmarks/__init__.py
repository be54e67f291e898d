"""Each module times one part at full size: python -m benchmarks.NAME."""
