"""Finding out what a program does wrong. `pipeline.py` is the place to start."""
