"""A moves file played: runs, their frames and sentences, and their links."""
