"""Saliency, inhibition and candidate regions."""
