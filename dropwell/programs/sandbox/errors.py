"""Failures that are the machine's or Dropwell's, and never a program's."""

from game.errors import InputError


class MachineError(InputError):
    """A program could not be built or run, for a reason that is not in the program."""


class NoSandboxError(MachineError):
    """Programs cannot be confined here."""
