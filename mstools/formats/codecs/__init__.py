"""One module a format, each ending in its record for the registry."""
