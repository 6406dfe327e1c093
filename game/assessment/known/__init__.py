"""The named mistakes, and telling which of them give the wells that a program printed."""
