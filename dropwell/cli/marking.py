"""The `mark` and `autograder` commands."""

import secrets
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dropwell.cli.files import GOOD, chosen_game, reading
from dropwell.cli.progress import progress_bar
from dropwell.marking.folder import Folder
from dropwell.marking.gradescope.bundle import bundle
from dropwell.marking.lms import downloads
from dropwell.marking.lms.gradebook import Gradebook, Unmatched
from dropwell.marking.pool import MarkingRun, try_all
from dropwell.marking.reports.feedback import write_reports
from dropwell.marking.reports.overview import write_overview
from dropwell.marking.rows import Row, marks_csv, row_of
from dropwell.marking.rubric import Rubric, read_rubric
from dropwell.processes import CORES
from dropwell.programs.archives import read_contents
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import require_sandbox
from dropwell.programs.sandbox.client import Confinement, NoSandboxError
from dropwell.programs.submission import choose_source
from dropwell.writing import write_whole
from game import limits
from game.builtin import built_in_game, catalogue
from game.engine.rules import Game
from game.errors import InputError
from game.formats.decoding import read_text
from game.wording import counted, printable, quoted

_GRADEBOOK_BYTES = 16 * limits.UPLOAD_BYTES
_SAMPLED_SUBMISSIONS = 15


def mark(options: Namespace) -> int:
    if options.jobs is not None and not 1 <= options.jobs <= 256:
        raise InputError("--jobs must be from 1 to 256.")
    path, out = Path(options.submissions), Path(options.out)
    if out.resolve() == path.resolve():
        raise InputError("--out must be another folder than the one with the submissions.")
    game = chosen_game(options.game, None if options.game else _recognised(path, out))
    rubric, gradebook = _rubric(options.rubric, game)[1], _gradebook(options)
    marking = MarkingRun(
        game, options.seed, _confinement(options.no_sandbox), options.jobs or CORES
    )

    with downloads.opened(path, game, out) as download, progress_bar("Marking") as show:
        folder = Folder(out)
        tried, run_now = try_all(marking, download.submissions, folder, show)
    rows = [row_of(each, folder.recall(each.fingerprint), rubric) for each in tried]
    unmatched = None
    if gradebook:
        marks = [(row.submission, row.mark.total) for row in rows]
        handed, unmatched = gradebook.fill(marks, download.system)
        rows = [row._replace(submission=each) for row, each in zip(rows, handed, strict=True)]
        folder.write("gradebook.csv", gradebook.to_bytes())
    write_reports(folder, rows, rubric, download.system)
    folder.write("marks.csv", marks_csv(rows, rubric))
    write_overview(folder, game, rows, rubric, unmatched)

    marked = f"{counted(len(rows), 'submission')} from {download.system}"
    print(f"Marked {marked}, as {printable(game.name)}.")
    print(f"{counted(run_now, 'program')} had to be run.")
    _tell(rows, unmatched, folder)
    return GOOD


def autograder(options: Namespace) -> int:
    game, path = chosen_game(options.game), Path(options.out)
    if path.suffix.lower() != ".zip":
        raise InputError(f"the bundle's name must end in `.zip`, and {quoted(path.name)} does not.")
    seed = options.seed or 1 + secrets.randbelow(10**9)  # 0 gives the public cases
    write_whole(path, bundle(game, _rubric(options.rubric, game)[0], seed))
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


def _rubric(path: str | None, game: Game) -> tuple[str, Rubric]:
    if not path:
        return "", read_rubric("", game)
    with reading(path) as stream:
        text = read_text(stream)
        return text, read_rubric(text, game)


def _gradebook(options: Namespace) -> Gradebook | None:
    if not options.gradebook:
        return None
    with reading(options.gradebook) as stream:
        content = stream.read(_GRADEBOOK_BYTES + 1)
        if len(content) > _GRADEBOOK_BYTES:
            raise InputError("this is larger than the limit of 16 MB.")
        return Gradebook(content, options.column)


def _confinement(is_waived: bool) -> Confinement:
    find_compiler()  # its absence is one error, not one for each student
    if is_waived:
        return Confinement.NONE
    try:
        require_sandbox()
    except NoSandboxError as error:
        raise InputError(
            f"{error} With --no-sandbox, students' programs run with your rights."
        ) from None
    return Confinement.REQUIRED


def _tell(rows: Sequence[Row], unmatched: Unmatched | None, folder: Folder) -> None:
    lines = [f"Needs a look: {row.submission.student}: {row.flags[0]}" for row in rows if row.flags]
    if unmatched:
        lines += [f"Not in the gradebook: {name}" for name in unmatched.submissions]
        lines += [f"In the gradebook, with no submission: {name}" for name in unmatched.students]
    for name, instead in folder.spared.items():
        lines.append(f"{name} has been edited, so it was kept. The new one is {instead}.")
    print(*map(printable, [*lines, f"Open {folder.path / 'index.html'}"]), sep="\n")
