"""The bots of the ship. All but `clairvoyant` see the present fire only."""
