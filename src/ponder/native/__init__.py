"""Turns plain Python into machine code. The only folder that touches Numba."""
