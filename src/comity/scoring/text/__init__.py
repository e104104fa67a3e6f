"""From text as it was sent to the text that a network reads."""
