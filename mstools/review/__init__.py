"""A player's replay, judged move by move."""
