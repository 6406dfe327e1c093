"""The `mark` and `autograder` commands."""

import secrets
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from dropwell.cli.files import (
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
from dropwell.marking import adjustments, settings
from dropwell.marking.folder import Folder
from dropwell.marking.gradescope.bundle import bundle
from dropwell.marking.lms import downloads
from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.marking import Marking, mark_class
from dropwell.marking.rubric import read_rubric
from dropwell.marking.settings import MarkingSettings
from dropwell.processes import CORES
from dropwell.programs.archives import read_contents
from dropwell.programs.compiler import Compiler, find_compiler
from dropwell.programs.machine import compiler_warnings, require_working_machine
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import NoSandboxError
from dropwell.programs.submission import choose_source
from dropwell.writing import write_whole
from game import limits
from game.builtin import built_in_game, catalogue, game_named
from game.engine.rules import Game
from game.errors import InputError, Problem
from game.wording import printable

_GRADEBOOK_BYTES = 16 * limits.UPLOAD_BYTES
_SAMPLED_SUBMISSIONS = 15


def mark(options: Namespace) -> int:
    if options.jobs is not None and not 1 <= options.jobs <= 256:
        raise InputError("--jobs must be from 1 to 256.")
    path, out = Path(options.submissions), Path(options.out)
    if out.resolve() == path.resolve():
        raise InputError("--out must be another folder than the one with the submissions.")
    folder = Folder(out)
    chosen, notes = settings.with_remembered(_given(options), folder)
    game = game_named(chosen.game) if chosen.game else chosen_game(None, _recognised(path, out))
    with blaming(options.rubric or "the remembered rubric"):
        rubric = read_rubric(chosen.rubric or "", game)
    with blaming(options.gradebook or "the remembered gradebook"):
        content = None if chosen.gradebook is None else chosen.gradebook.encode("latin-1")
        gradebook = None if content is None else Gradebook(content, chosen.column)
    compiler = find_compiler(chosen.compiler or "gcc")
    confinement = _confinement(options.no_sandbox, compiler, game)
    marking = Marking(
        game,
        chosen.seed or 0,
        rubric,
        gradebook,
        compiler,
        confinement,
        options.jobs or CORES,
        bool(chosen.lines),
    )

    ids = {student.id for student in gradebook.students} if gradebook else set()
    with downloads.opened(path, game, out, ids) as download, folder.opened():
        with blaming(str(out / adjustments.FILE_NAME)):
            decisions = adjustments.Adjustments(out / adjustments.FILE_NAME)
        settings.remember(chosen._replace(game=game.slug or game.text), folder)
        with progress_bar("Marking") as show:
            notes += mark_class(marking, download, folder, decisions, show)
    for name, instead in folder.spared.items():
        notes.append(f"{name} has been edited, so it was kept. The new one is {instead}.")
    print(*map(printable, [*notes, f"Open {out / 'index.html'}"]), sep="\n")
    return GOOD


def autograder(options: Namespace) -> int:
    game, path = chosen_game(options.game), zip_path(options.out)
    seed = options.seed or 1 + secrets.randbelow(10**9)  # 0 gives the public cases
    rubric = text_of(options.rubric) or ""
    with blaming(options.rubric or ""):
        read_rubric(rubric, game)
    write_whole(path, bundle(game, rubric, seed, options.lines))
    print(f"Wrote {printable(options.out)} for {printable(game.name)}, with --seed {seed}.")
    return GOOD


def _recognised(path: Path, out: Path) -> Game | None:
    """The game that most of the first few programs are for."""
    games = catalogue().recognised
    votes: list[Game] = []
    unnamed = built_in_game("pentominoes")
    unnamed = unnamed._replace(build=unnamed.build._replace(source_file=""))
    with downloads.opened(path, unnamed, out) as download:
        for submission in download.submissions[:_SAMPLED_SUBMISSIONS]:
            with suppress(InputError):
                source, _ = choose_source(read_contents(submission.entries), games)
                votes += filter(None, [source.game_among(games)])
    return max(votes, key=votes.count, default=None)


def _given(options: Namespace) -> MarkingSettings:
    game, gradebook = load_game(options.game) if options.game else None, None
    if options.gradebook:
        with reading(options.gradebook) as stream:
            gradebook = stream.read(_GRADEBOOK_BYTES + 1).decode("latin-1")
            if len(gradebook) > _GRADEBOOK_BYTES:
                raise InputError("this is larger than the limit of 16 MB.")
    rubric, game_text = text_of(options.rubric), game.slug or game.text if game else None
    return MarkingSettings(
        game_text,
        options.seed,
        rubric,
        gradebook,
        options.column,
        options.cc,
        options.lines or None,
    )


def _confinement(is_waived: bool, compiler: Compiler, game: Game) -> Confinement:
    """Raises MachineError unless a known program can be built and run in that way."""
    confinement = Confinement.NONE if is_waived else Confinement.REQUIRED
    try:
        require_working_machine(confinement, compiler, game)
    except NoSandboxError as error:
        raise InputError(
            f"{error} With --no-sandbox, students' programs run with your rights."
        ) from None
    for warning in compiler_warnings(confinement, compiler, game):
        report("dropwell", [Problem(warning)], "warning: ")
    return confinement
