"""The `kit` command."""

from argparse import Namespace

from dropwell.cli.files import GOOD, chosen_game, text_of, zip_path
from dropwell.rendering import kit as kits
from dropwell.writing import write_whole
from game.wording import printable


def kit(options: Namespace) -> int:
    game, path = chosen_game(options.game), zip_path(options.out)
    write_whole(path, kits.kit(game, (text_of(options.notes) or "").strip()))
    print(f"Wrote {printable(options.out)} for {printable(game.name)}.")
    return GOOD
