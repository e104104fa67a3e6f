"""Adapting a model to a community's labelled comments. None of it needs torch."""
