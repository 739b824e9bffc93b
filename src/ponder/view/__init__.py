"""Draws pictures."""
