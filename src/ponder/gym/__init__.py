"""Gymnasium's face of the worlds."""
