"""Judging a program: its checks, their results, its findings and its score."""
