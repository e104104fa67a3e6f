"""The network for languages other than English."""
