"""Putting into words what is wrong with a piece, a drop or a well. No program is run here."""
