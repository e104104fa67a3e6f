"""From text with markup to the text that its reader sees."""
