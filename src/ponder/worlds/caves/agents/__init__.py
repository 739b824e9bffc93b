"""The agents of the caves. All but `omniscient` get percepts only."""
