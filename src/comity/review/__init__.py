"""Labelling the rows of a file that teach most, and estimating figures for all of its rows."""
