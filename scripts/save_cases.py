"""Writes the exercises' cases for seed 0 again. Run it after changing the probes or the search."""

import json

from game.assessment.cases import SAVED, make_cases
from game.builtin import EXERCISES, built_in_game

texts = {
    slug: {case.name: case.text for case in make_cases(built_in_game(slug))} for slug in EXERCISES
}
SAVED.write_text(json.dumps(texts, indent=1) + "\n")
