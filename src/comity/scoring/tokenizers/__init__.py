"""From prepared text to a network's inputs."""
