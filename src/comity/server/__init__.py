"""The HTTP server: our own API, Perspective's, and a page."""
