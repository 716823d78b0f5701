"""Accuracy of saliency and of region matching."""
