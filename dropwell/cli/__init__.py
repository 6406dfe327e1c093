"""The `dropwell` command: read the arguments, call `game`, print. It holds no rules."""

from dropwell.cli.commands import main

__all__ = ["main"]
