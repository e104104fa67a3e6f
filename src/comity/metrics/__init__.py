"""Metrics, thresholds and calibration. Every one takes row weights."""
