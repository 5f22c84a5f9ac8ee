"""Runs of many games, their statistics and their files."""
