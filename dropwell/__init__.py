"""Everything that touches the world: pages, the terminal and students' programs."""

from game import InputError, expected_output

__all__ = ["InputError", "expected_output"]
