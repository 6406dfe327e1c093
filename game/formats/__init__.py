"""Bytes, notations, moves files, game files and output styles."""
