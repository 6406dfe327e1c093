"""Test cases, and finding out what a wrong program does."""
