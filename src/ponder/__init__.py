"""Classic AI for games written in plain Python, at native speed."""
