"""The `mark` and `autograder` commands."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dropwell.cli.files import (
    BAD_INPUT,
    GOOD,
    blaming,
    chosen_game,
    load_game,
    reading,
    report,
    text_of,
    zip_path,
)
from dropwell.cli.progress import progress_bar
from dropwell.marking import settings
from dropwell.marking.folder import BadFileError, Folder
from dropwell.marking.gradescope.bundle import bundle
from dropwell.marking.lms import downloads
from dropwell.marking.lms.gradebook import Gradebook, number_in
from dropwell.marking.marking import Marking, mark_class
from dropwell.marking.rubric import read_rubric
from dropwell.marking.settings import MarkingSettings
from dropwell.processes import CORES
from dropwell.programs.archives import read_contents
from dropwell.programs.compiler import Compiler, find_compiler
from dropwell.programs.machine import compiler_warnings, require_working_machine
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import NoSandboxError
from dropwell.programs.sources import Source
from dropwell.programs.submission import choose_source
from dropwell.writing import write_whole
from game import limits
from game.assessment.cases import secret_seed
from game.builtin import built_in_game, catalogue, game_named
from game.engine.rules import Game
from game.errors import InputError, Problem
from game.wording import printable, quoted

_GRADEBOOK_BYTES = 16 * limits.UPLOAD_BYTES
_SAMPLED_PROGRAMS = 15


def mark(options: Namespace) -> int:
    """Mark a class, with the given settings and those that its folder remembers."""
    if options.jobs is not None and not 1 <= options.jobs <= 256:
        raise InputError("--jobs must be from 1 to 256.")
    path, out = Path(options.submissions), Path(options.out)
    if out.resolve() == path.resolve():
        raise InputError("--out must be another folder than the one with the submissions.")
    if options.gradebook and Path(options.gradebook).resolve() == (out / "gradebook.csv").resolve():
        raise InputError("--gradebook must be an export, and not the file that `mark` writes.")
    folder, given = Folder(out), _given(options)
    before, _ = settings.with_remembered(given, folder)
    # This comes first, so that bad flags or a broken machine leave no folder behind.
    marking = _marking(options, before)
    with folder.opened():
        chosen, notes = settings.with_remembered(given, folder)
        if chosen != before:  # The run that this one has waited for may have changed the settings.
            marking = _marking(options, chosen)
        game, gradebook = marking.game, marking.gradebook
        ids = {student.id for student in gradebook.students} if gradebook else set()
        with downloads.opened(path, game, out, ids) as download, progress_bar("Marking") as show:
            # The programs must bear a game out before it is taken for the folder's own.
            chosen = chosen._replace(seed=marking.seed)
            settings.remember(chosen._replace(game=settings.game_of(folder) or chosen.game), folder)
            try:
                notes += mark_class(marking, download, folder, show)
            except BadFileError as error:
                report(str(error.path), [error.problem])
                return BAD_INPUT
            settings.remember(chosen._replace(game=game.name_or_text), folder)
    print(*map(printable, notes), sep="\n")
    return GOOD


def _marking(options: Namespace, chosen: MarkingSettings) -> Marking:
    """Turn the chosen settings into what marking needs, and check that this machine can do it."""
    path, out = Path(options.submissions), Path(options.out)
    path.stat()
    game = game_named(chosen.game) if chosen.game else _recognised(path, out)
    with blaming(options.rubric or "the remembered rubric"):
        rubric = read_rubric(chosen.rubric or "", game)
    with blaming(options.gradebook or "the remembered gradebook"):
        gradebook = _gradebook(chosen)
    compiler = find_compiler(chosen.compiler or "gcc")
    confinement = _confinement(options.no_sandbox, compiler, game)
    warnings = list(compiler_warnings(confinement, compiler, game))
    report("dropwell", [Problem(warning) for warning in warnings], "warning: ")
    return Marking(
        game,
        secret_seed() if chosen.seed is None else chosen.seed,
        rubric,
        gradebook,
        compiler,
        confinement,
        options.jobs or CORES,
        finds_lines=bool(chosen.lines),
        is_game_given=bool(chosen.game),
        is_export_fresh=bool(options.gradebook),
        warnings=warnings,
    )


def _gradebook(chosen: MarkingSettings) -> Gradebook | None:
    if chosen.gradebook is None:
        return None
    gradebook = Gradebook(chosen.gradebook.encode("latin-1"), chosen.column)
    if not all(number_in(student.points) for student in gradebook.students):
        raise InputError(
            f"{quoted(gradebook.title)} is out of 0 points, so every mark would be 0. "
            "Give the assignment its points, and export the gradebook again."
        )
    return gradebook


def autograder(options: Namespace) -> int:
    game, path = chosen_game(options.game), zip_path(options.out)
    seed = options.seed or secret_seed()  # Seed 0 would give the public cases.
    rubric = text_of(options.rubric) or ""
    with blaming(options.rubric or ""):
        read_rubric(rubric, game)
    write_whole(path, bundle(game, rubric, seed, options.lines))
    print(f"Wrote {printable(options.out)} for {printable(game.name)}, with --seed {seed}.")
    return GOOD


def _recognised(path: Path, out: Path) -> Game:
    """Return the game that most of the first few programs are for."""
    games = catalogue().recognised
    unnamed = built_in_game("pentominoes")
    unnamed = unnamed._replace(build=unnamed.build._replace(source_file=""))
    with downloads.opened(path, unnamed, out) as download:
        sources = filter(None, (_latest_program(each, games) for each in download.submissions))
        signs = [source.game_among(games) for source in islice(sources, _SAMPLED_PROGRAMS)]
    votes = list(filter(None, signs))
    if signs and not votes:
        raise InputError("these programs do not show which game they are for. Give `--game`.")
    return chosen_game(None, max(votes, key=votes.count, default=None))


def _latest_program(submission: downloads.Submission, games: Sequence[Game]) -> Source | None:
    for entries in (submission.entries, *submission.earlier):
        with suppress(InputError):
            return choose_source(read_contents(entries), games).source
    return None


def _given(options: Namespace) -> MarkingSettings:
    """Return the settings that were given as flags, with their files read."""
    game = load_game(options.game) if options.game else None
    gradebook = None
    if options.gradebook:
        with reading(options.gradebook) as stream:
            gradebook = stream.read(_GRADEBOOK_BYTES + 1).decode("latin-1")
            if len(gradebook) > _GRADEBOOK_BYTES:
                raise InputError("this is larger than the limit of 16 MB.")
    return MarkingSettings(
        game=game.name_or_text if game else None,
        seed=options.seed,
        rubric=text_of(options.rubric),
        gradebook=gradebook,
        column=options.column,
        compiler=options.cc,
        lines=options.lines or None,
    )


def _confinement(is_waived: bool, compiler: Compiler, game: Game) -> Confinement:
    """Return how the programs are to be confined.

    Raise MachineError unless a known program can be built and run in that way.
    """
    confinement = Confinement.NONE if is_waived else Confinement.REQUIRED
    try:
        require_working_machine(confinement, compiler, game)
    except NoSandboxError as error:
        raise InputError(
            f"{error} With --no-sandbox, students' programs run with your rights."
        ) from None
    return confinement
