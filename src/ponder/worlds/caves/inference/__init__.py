"""What can be known about a cave from percepts: what is certain, and the odds of the rest."""
