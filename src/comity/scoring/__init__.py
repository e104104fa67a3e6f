"""Scoring comments with a model folder. Imports no other part of Comity but its errors."""
