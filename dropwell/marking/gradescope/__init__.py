"""Gradescope: the bundle to upload, the scripts at its root, and the results that it reads."""
