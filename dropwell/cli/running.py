"""The `run` command."""

import sys
from argparse import Namespace

from dropwell.cli.files import BAD_INPUT, GOOD, load_game, reading, report
from game.builtin import catalogue
from game.formats.decoding import stream_lines
from game.formats.movefile import open_moves
from game.replay.playback import Playback


def run(options: Namespace) -> int:
    game = load_game(options.game) if options.game else None
    with reading(options.file) as stream:
        file = open_moves(stream_lines(stream), game, catalogue())
        report(options.file, file.notices, "note: ")
        playback = Playback(file)
        sys.stdout.writelines(playback.output())
    sys.stdout.flush()
    report(options.file, playback.notices, "note: ")
    report(options.file, playback.problems)
    return BAD_INPUT if playback.problems else GOOD
