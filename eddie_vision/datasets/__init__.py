"""Image folders, sequences and bags."""
