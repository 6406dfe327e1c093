"""Finding what is wrong with a student's program. The engine knows nothing of this."""
