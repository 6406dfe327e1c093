"""The `dropwell` command. Each command imports what it needs, so that `run` starts quickly."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from game import __version__, limits
from game.builtin import BUILT_IN, built_in_game
from game.decoding import decode, stream_lines
from game.errors import InputError, Problem
from game.gamefile import read_game
from game.movefile import open_moves
from game.outputs import print_steps
from game.playback import Playback
from game.rules import Game
from game.wording import listed, printable

Command = Callable[[argparse.Namespace], int]

GOOD, WRONG, BAD_INPUT = 0, 1, 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # the same bytes on every system
    try:
        options = make_parser().parse_args(arguments or sys.argv[1:] or ["serve"])
        status: int = options.command(options)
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
    except OSError as error:
        report(str(error.filename or "dropwell"), [Problem(error.strerror or str(error))])
        return BAD_INPUT
    return status


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dropwell",
        description="Replay and check the T-block and pentomino exercises. "
        "With no command, serve the pages.",
        epilog="Exit status: 0 good, 1 the output or program is wrong, 2 bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"dropwell {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def add(command: Command, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(command.__name__, help=summary, description=summary)
        subparser.set_defaults(command=command)
        if command is not serve:
            subparser.add_argument("--game", help=f"{', '.join(BUILT_IN)} or FILE.toml")
        return subparser

    command = add(serve, "serve the pages")
    command.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    command.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    command = add(run, "print exactly what the exercise asks for")
    command.add_argument(
        "file",
        nargs="?",
        default="tetris1.txt",
        metavar="FILE",
        help="the moves file, or - for standard input (default: %(default)s)",
    )
    return parser


def serve(options: argparse.Namespace) -> int:
    from pkgutil import resolve_name

    from webapp.server import serve_forever

    serve_forever(resolve_name("dropwell.app:app"), options.host, options.port)
    return GOOD


def run(options: argparse.Namespace) -> int:
    game = load_game(options.game) if options.game else None
    with reading(options.file) as stream:
        file = open_moves(stream_lines(stream), game)
        report(options.file, file.notices, "note: ")
        playback = Playback(file)
        sys.stdout.writelines(print_steps(file.game, playback))
    sys.stdout.flush()
    report(options.file, playback.problems)
    return BAD_INPUT if playback.problems else GOOD


def load_game(name: str) -> Game:
    if name in BUILT_IN:
        return built_in_game(name)
    if not name.endswith(".toml") and not os.path.exists(name):
        choices = listed([*BUILT_IN, "a game file"], "or")
        raise InputError(f"there is no game `{printable(name)}`; --game can be {choices}.")
    with reading(name) as stream:
        return read_game(read_text(stream))


def read_text(stream: BinaryIO) -> str:
    return decode(stream.read(limits.UPLOAD_BYTES + 1))


@contextmanager
def reading(path: str) -> Iterator[BinaryIO]:
    """Open a user's file. Bad input found meanwhile is blamed on it, and ends the command."""
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
            yield stream
    except InputError as error:
        report(path, [error.problem])
        raise SystemExit(BAD_INPUT) from None


def report(path: str, problems: Iterable[Problem], label: str = "") -> None:
    name = "<stdin>" if path == "-" else printable(path)
    for problem in problems:
        place = f"{name}:{problem.line}" if problem.line else name
        print(f"{place}: {label}{problem.message}", file=sys.stderr)
