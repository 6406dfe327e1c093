"""Shapes, the well, and what a drop does."""
