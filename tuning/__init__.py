"""Training the network of the look-ahead. Nothing in the package depends on this."""
