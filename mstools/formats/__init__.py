"""Boards and positions in files, one module a format."""
