"""The model folder, its manifest, and migrations from older formats."""
