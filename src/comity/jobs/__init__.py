"""Scoring files: on this machine or on a cluster, and resuming where a job stopped."""
