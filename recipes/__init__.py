"""The recipe that builds the bundled models. Run it with `python -m recipes`."""
