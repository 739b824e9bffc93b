"""What a game is: protocols, results, limits, errors and pictures."""
