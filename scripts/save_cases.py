"""Writes the built-in games' inputs for seed 0, which the tests compare with a new search."""

import json

from game.assessment.inputs.saved import SAVED, Inputs
from game.assessment.stages.checks import make_checks
from game.builtin import BUILT_IN, built_in_game
from game.formats.movefile import as_written

texts = {}
for slug in BUILT_IN:
    make_checks(inputs := Inputs(built_in_game(slug), 0, uses_saved=False))
    texts[slug] = {name: list(map(as_written, files)) for name, files in inputs.found.items()}
SAVED.write_text(json.dumps(texts, indent=1) + "\n", newline="\n")
