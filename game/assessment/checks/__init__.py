"""Each stage's checks. `score.py` runs them, and `candidate.py` is what they share."""
