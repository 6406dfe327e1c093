"""The files at the root of Gradescope's bundle."""
