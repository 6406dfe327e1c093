"""Each stage's checks. `alone.py` and `drops.py` are what several of them share."""
