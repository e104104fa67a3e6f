"""The Perspective API's methods, batches and discovery document."""
