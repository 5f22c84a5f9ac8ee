"""One module a subcommand, each with a Click command of its own name."""
