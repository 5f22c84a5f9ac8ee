"""The solver. It is handed positions only, and imports nothing that knows the mines."""
