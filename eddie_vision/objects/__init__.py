"""The bag-of-features classifier and the object recognizer."""
