"""Reading what a program printed, and comparing it with the right output."""
