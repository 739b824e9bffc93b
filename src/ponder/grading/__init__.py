"""Grades a class: each submission plays the same hidden trials, from inside a sandbox."""
