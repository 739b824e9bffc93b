"""Puts agents and worlds together: what the commands do, as library calls."""
