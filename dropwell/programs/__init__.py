"""Building and running a student's program."""
