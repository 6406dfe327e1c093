"""The `dropwell` command: its arguments and exit status. A module is imported for each command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from dropwell.cli.files import BAD_INPUT, report
from dropwell.processes import start_logging
from game import __version__
from game.builtin import BUILT_IN
from game.errors import InputError, Problem

INTERRUPTED, PIPE_CLOSED = 130, 141  # A shell reports SIGINT and SIGPIPE with these.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The output must be the same bytes on every system.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        words = list(arguments or sys.argv[1:])
        is_plain = _names_no_command(words)
        options = make_parser().parse_args(["serve", *words] if is_plain else words)
        options.is_plain = is_plain
        options.after_dashes = words[words.index("--") + 1 :] if "--" in words else []
        start_logging(options.verbose)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        module = import_module(f"dropwell.cli.{options.module}")
        status: int = getattr(module, options.command)(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again on the way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except InputError as error:
        report("dropwell", [error.problem])
        return BAD_INPUT
    except MemoryError:
        report("dropwell", [Problem("There is not enough memory for this. See `ulimit -v`.")])
        return BAD_INPUT
    except BlockingIOError:
        report("dropwell", [Problem("No more processes can be started. See `ulimit -u`.")])
        return BAD_INPUT
    except OSError as error:
        report(str(error.filename or "dropwell"), [Problem(error.strerror or str(error))])
        return BAD_INPUT
    return status


def _names_no_command(words: Sequence[str]) -> bool:
    """Return whether there are no arguments, or they start with a flag of `serve`."""
    first = words[0] if words else "--"
    # argparse takes the start of a flag for the whole flag.
    is_general = first != "--" and ("--help".startswith(first) or "--version".startswith(first))
    return first.startswith("--") and not is_general


def make_parser() -> argparse.ArgumentParser:
    """Describe every command and its arguments."""
    parser = argparse.ArgumentParser(
        prog="dropwell",
        description="Replay and check the T-block and pentomino exercises. "
        "With no command, serve the pages.",
        epilog="Exit status: 0 good, 1 the output or program is wrong, 2 bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"dropwell {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def add(module: str, command: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(command, help=summary, description=summary)
        subparser.set_defaults(module=module, command=command)
        subparser.add_argument("--game", help=f"{', '.join(BUILT_IN)} or FILE.toml")
        subparser.add_argument("--verbose", action="store_true", help="log each step")
        return subparser

    command = add("running", "run", "print exactly what the exercise asks for")
    command.add_argument(
        "file",
        nargs="?",
        default="tetris1.txt",
        metavar="FILE",
        help="the moves file, or - for standard input (default: %(default)s)",
    )

    command = add("serving", "serve", "serve the pages")
    command.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    command.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    command.add_argument(
        "--run-programs", action="store_true", help="let everyone try C programs, in the sandbox"
    )
    command.add_argument(
        "--class-key", metavar="KEY", help="the same, for those who have opened /?key=KEY"
    )
    command.add_argument("--no-algorithm", action="store_true", help="hide the algorithm view")

    command = add(
        "checking", "check", "compare a program's output with the right one, and name the mistake"
    )
    command.add_argument("moves", metavar="MOVES", help="the moves file")
    command.add_argument(
        "output", metavar="OUTPUT", help="what it printed, or - for standard input"
    )
    command.add_argument("--json", action="store_true", help="print JSON")

    command = add("checking", "cases", "write test cases, as NAME.in and NAME.ans pairs")
    command.add_argument("--out", required=True, metavar="DIR", help="the folder to write them in")
    add_seed(command)

    command = add("kit", "kit", "write a zip for students: the handout, cases and a checker")
    command.add_argument("--out", required=True, metavar="FILE.zip")
    command.add_argument(
        "--notes", metavar="FILE.txt", help="for the handout, such as the deadline"
    )

    command = add(
        "grading", "grade", "run a program on those cases, and find out what it does wrong"
    )
    command.add_argument(
        "program", nargs="+", metavar="PROGRAM", help="SOURCE.c, a zip or folder, or -- COMMAND..."
    )
    style = command.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print JSON")
    style.add_argument("--gradescope", action="store_true", help="print Gradescope's results.json")
    command.add_argument(
        "--timeout", type=float, default=2, metavar="SECONDS", help="for each case (default: 2)"
    )
    command.add_argument("--report", metavar="FILE.html", help="also write the report as a page")
    command.add_argument("--cc", default="gcc", metavar="COMPILER", help="default: %(default)s")
    add_no_sandbox(command)
    add_lines(command)
    add_seed(command)
    command.set_defaults(seed=None)  # A mark needs a secret one.

    command = add("tracing", "trace", "record a C program's run, to step through it")
    command.add_argument("source", metavar="SOURCE", help="SOURCE.c, or a zip or folder")
    command.add_argument("moves", metavar="MOVES", help="the moves file")
    command.add_argument("--out", metavar="FILE.html", help="write the page, as one file")
    command.add_argument("--json", action="store_true", help="print JSON")
    command.add_argument("--cc", default="gcc", metavar="COMPILER", help="default: %(default)s")
    add_no_sandbox(command)

    command = add("marking", "mark", "mark a class's submissions")
    command.add_argument("submissions", metavar="SUBMISSIONS", help="a download, or a folder")
    command.add_argument("--out", required=True, metavar="DIR", help="the folder for the results")
    command.add_argument("--gradebook", metavar="EXPORT.csv", help="from Canvas or Moodle, to fill")
    command.add_argument("--column", metavar="TITLE", help="the gradebook's, if it has several")
    command.add_argument("--jobs", type=int, metavar="N", help="default: one for each core")
    add_no_sandbox(command)
    command.add_argument("--cc", metavar="COMPILER", help="default: gcc")
    add_rubric(command)
    command.set_defaults(seed=None)  # With no default, the folder's own seed can be used.

    command = add("marking", "autograder", "write a bundle to upload to Gradescope")
    command.add_argument("--out", required=True, metavar="FILE.zip")
    add_rubric(command)
    return parser


def add_rubric(command: argparse.ArgumentParser) -> None:
    command.add_argument("--rubric", metavar="FILE.toml", help="other weights and costs")
    add_lines(command)
    add_seed(command)


def add_no_sandbox(command: argparse.ArgumentParser) -> None:
    command.add_argument("--no-sandbox", action="store_true", help="run programs with your rights")


def add_lines(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--lines", action="store_true", help="search for the line that fixes each finding (slower)"
    )


def add_seed(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=int, default=0, metavar="N", help="picks the cases")
