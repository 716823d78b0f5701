"""Detectors, fusion, calibration and the known / unknown / uncertain decision."""
