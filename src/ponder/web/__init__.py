"""The server of `ponder serve`."""
