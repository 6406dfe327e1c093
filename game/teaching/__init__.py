"""Lessons, predicting, building and worksheets."""
