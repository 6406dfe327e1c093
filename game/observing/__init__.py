"""Seeing the wells of a program, which is only a function from an input to an outcome here."""
