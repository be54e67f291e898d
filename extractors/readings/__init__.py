"""Precomputed readings: what the shipped models found in the Anthology, so that ingests need not run them."""

from extractors.readings.files import read_readings, readings_path, write_readings
from extractors.readings.packing import Readings

__all__ = ["Readings", "read_readings", "readings_path", "write_readings"]
