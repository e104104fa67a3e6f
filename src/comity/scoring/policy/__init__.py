"""From scores and terms to an action."""
