"""Measures Ponder against its targets and its peers. `make bench` runs this package."""
