"""The `trace` command."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from dropwell.cli.confinement import confined_or_agreed
from dropwell.cli.files import BAD_INPUT, GOOD, load_game, reading, report, write_page
from dropwell.cli.grading import chosen_source
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.client import Confinement
from dropwell.rendering.offline import render
from dropwell.rendering.stepper import stepper_of
from dropwell.rendering.text import NOT_CONFINED
from dropwell.source.tracing import tracer
from game.builtin import catalogue
from game.errors import InputError, Problem
from game.formats.decoding import read_text
from game.replay.runs import play_text
from game.wording import counted, quoted


def trace(options: Namespace) -> int:
    """Record a program's run on a moves file, and write it as a page or as JSON."""
    if not (options.out or options.json):
        raise InputError("trace needs --out FILE.html, or --json.")
    chosen = load_game(options.game) if options.game else None
    games = [chosen] if chosen else catalogue().recognised
    source, _ = chosen_source(Path(options.source), games)
    if not source:
        raise InputError(f"{quoted(options.source)} is not a `.c` file, a zip or a folder.")
    with reading(options.moves) as stream:
        text = read_text(stream)
        run = play_text(text, chosen or (None if text.strip() else source.game_among(games)))
    if run.problems:
        report(options.moves, run.problems)
        return BAD_INPUT
    compiler = find_compiler(options.cc)

    def record(confinement: Confinement) -> tracer.Trace:
        traced = tracer.trace(
            Settings(run.game, confinement=confinement), source, compiler, run.moves
        )
        if confinement is Confinement.NONE:
            report("dropwell", [Problem(NOT_CONFINED)], "note: ")
        return traced

    traced = confined_or_agreed(options, record)
    if options.out:
        write_page(Path(options.out), render("trace.html", **stepper_of(traced)))
    if options.json:
        print(json.dumps(_as_json(traced)))
    else:
        steps = counted(len(traced.recording.steps), "step")
        print(f"{steps}. {traced.wrong.sentence if traced.wrong else 'None is seen to be wrong.'}")
    return GOOD


def _as_json(trace: tracer.Trace) -> dict[str, Any]:
    well = trace.recording.well
    return {
        "well": well and well.name,
        "last_well": trace.last_well,
        "steps": [
            {"line": step.line, "function": step.site.function} for step in trace.recording.steps
        ],
        "first_wrong_step": trace.wrong and trace.wrong.step,
        "sentence": trace.wrong and trace.wrong.sentence,
        "cut_short": trace.is_cut_short,
    }
