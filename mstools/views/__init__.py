"""Boards, analyses and results as text and pictures."""
