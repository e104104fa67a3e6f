"""The `comity` command: a file for each subcommand."""
