"""Making boards."""
