"""The pages in a marks folder."""
