"""Asking the user before a source is run on a machine that has no sandbox."""

import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import NoSandboxError

_T = TypeVar("_T")

_RISK = "Without one, this program can read, change and delete your files, as you can."
_CHANGED_COPIES = " So can the thousands of changed copies that --lines runs."


def confined_or_agreed(options: Namespace, work: Callable[[Confinement], _T]) -> _T:
    """Do the work in the sandbox.

    If there is none, ask for consent at a terminal, and refuse anywhere else.
    """
    if options.no_sandbox:
        return work(Confinement.NONE)
    try:
        return work(Confinement.REQUIRED)
    except NoSandboxError as error:
        risk = _RISK + _CHANGED_COPIES if getattr(options, "lines", False) else _RISK
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise NoSandboxError(f"{error} {risk} If you trust it, give --no-sandbox.") from None
        print(f"{error}\n{risk}\nRun it all the same? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise NoSandboxError("Nothing was run.")
    return work(Confinement.NONE)
