"""The start of the `grade` command: its sandboxes get under way while the grader is imported."""

import os
from argparse import Namespace
from contextlib import ExitStack, closing
from shutil import which

from dropwell.processes import collect_garbage_seldom
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.pair import SandboxPair


def grade(options: Namespace) -> int:
    collect_garbage_seldom()
    with ExitStack() as stack:
        compiler, sandboxes = which(options.cc), None
        if compiler and options.program[0].lower().endswith(".c"):
            sandboxes = SandboxPair(Confinement.IF_POSSIBLE, os.path.abspath(compiler))
            stack.enter_context(closing(sandboxes))

        from dropwell.cli import grading

        return grading.grade(options, sandboxes)
