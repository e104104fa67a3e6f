"""Many training runs from one plan, compared in a report."""
