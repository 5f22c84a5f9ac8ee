"""Boards, positions and games as Python objects."""
