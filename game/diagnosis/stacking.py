"""Pieces on other pieces, and full rows: tried with the moves that the program gets right alone."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from game.diagnosis import probes
from game.diagnosis.cases import Case
from game.diagnosis.findings import Finding, Symptom, found, scoped
from game.diagnosis.observing import Observer, trouble
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.reading import plain, side_by_side
from game.diagnosis.shrinking import shrink
from game.diagnosis.slips import slip_in
from game.engine import squares
from game.engine.rules import Move
from game.engine.searching import Searcher
from game.engine.well import EMPTY_WELL, full_rows
from game.replay.playback import play_moves, wells_after

_LINES_OF_A_LONG_FILE = 30
_FURTHER_FILLINGS = ([0], [0, 1]) * 3 + ([1],) * 12  # a faulty fall spoils most of them
_MOST_TROUBLES = 4  # each endless run takes a while


class Stacking:
    """Afterwards it holds the findings, the stages reached, and what each was tried on."""

    def __init__(self, observer: Observer, usable: Sequence[Move], failed: Iterable[Stage]) -> None:
        self._observer, self._usable = observer, list(usable)
        self._failed_before = set(failed)
        # Where pieces stop above the floor, the well holds fewer rows.
        grid, hidden = observer.game.grid, observer.view.hidden
        rows = [
            y for y in range(grid.height) if squares.without(squares.whole_row(grid, y), hidden)
        ]
        self._shown_rows = range(min(rows), max(rows) + 1)
        self._game = observer.game
        self.findings: dict[Stage, Finding] = {}
        self.reached: set[Stage] = set()
        self.tried: dict[Stage, list[Sequence[Move]]] = {Stage.FALLING: [], Stage.CLEARING: []}

    def examine(self, cases: Sequence[Case] | None) -> None:
        """`cases` are given if all their moves are usable, since they have already been run."""
        self._try_second_uses()
        if Stage.ROTATION in self.findings:
            first = self._game.notation.first_rotation
            self._usable, cases = [move for move in self._usable if move.rotation == first], None
        searcher = Searcher(self._game, 0, self._usable)
        self._try_contacts(searcher)

        if cases:
            files = [plain(self._game, case.moves) for case in cases if len(case.moves) > 1]
        else:
            groups = (*probes.piles(searcher), *probes.full_rows(searcher))
            files = sorted((list(probe.moves) for probe in groups if probe.moves), key=len)
            files.append(probes.long_game(searcher, probes.LONG_GAMES[0]))
        if self._has_failed(Stage.FALLING):
            gentle = [searcher.filling(rows) for rows in _FURTHER_FILLINGS]
            files = [*filter(None, [probes.row_without_contact(searcher), *gentle]), *files]
        for moves in filter(None, files):
            if len(moves) <= _LINES_OF_A_LONG_FILE or not self.findings:
                self._try(moves)

    def _has_failed(self, stage: Stage) -> bool:
        return stage in self.findings or stage in self._failed_before

    def _try_second_uses(self) -> None:
        """Each piece twice, side by side, in case one move leaves something behind for the next."""
        wrong: list[Finding] = []
        pairs = []
        for _, its_moves in groupby(self._usable, lambda move: move.piece):
            rotations = probes.by_rotation(list(its_moves))
            turned = rotations[1 % len(rotations)]
            pairs += [side_by_side(self._game, [turned[0], each[-1]], 2) for each in rotations[:2]]
        for pair in pairs:
            finding = self._first_slip(pair)
            if finding and finding.stage is not Stage.FALLING:
                wrong.append(finding)
        if wrong:
            finding = scoped(
                self._game, wrong[0], (f.moves[-1] for f in wrong), (p[-1] for p in pairs)
            )
            self._note(finding._replace(rotations=()))

    def _try_contacts(self, searcher: Searcher) -> None:
        pairs = {tuple(pair): None for pair in probes.contacts(searcher).values()}
        wrong: list[Finding] = []
        for pair in pairs:
            self.reached.add(Stage.FALLING)
            finding = self._first_slip(pair)
            if not finding or finding.stage is Stage.FALLING:
                self.tried[Stage.FALLING].append(pair)
                wrong += [finding] if finding else []
            if sum(each.pattern is Pattern.HANG for each in wrong) == _MOST_TROUBLES:
                self._note(wrong[0])
                return
        if wrong:
            patterns = [finding.pattern for finding in wrong]
            usual = wrong[patterns.index(max(patterns, key=patterns.count))]
            hit, tried = (f.moves[-1] for f in wrong), (pair[-1] for pair in pairs)
            self._note(scoped(self._game, usual, hit, tried))

    def _try(self, moves: Sequence[Move]) -> None:
        game = self._game
        drops = list(play_moves(game, moves))
        if any(not set(drop.cleared) <= set(self._shown_rows) for drop in drops) or (
            self._has_failed(Stage.FALLING)
            and any(drop.row + drop.move.shape.height > self._shown_rows.stop for drop in drops)
        ):
            return
        finding = self._first_slip(moves)
        judged = finding.moves if finding else moves
        has_full_row = any(
            drop.cleared or full_rows(game.grid, drop.well) for drop in drops[: len(judged)]
        )
        if finding and finding.stage is Stage.CLEARING and self._is_in_doubt(finding):
            return
        if has_full_row and (not finding or finding.stage is Stage.CLEARING):
            self.reached.add(Stage.CLEARING)
            self.tried[Stage.CLEARING].append(judged)
        if finding and not self._has_failed(finding.stage):
            self._note(self._of_length(finding) or self._restaged(self._smallest(finding)))

    def _restaged(self, finding: Finding) -> Finding:
        """A fall that is wrong only once a row has cleared is the clearing's fault."""
        drops = play_moves(self._game, finding.moves[:-1])
        if finding.stage is not Stage.FALLING or not any(drop.cleared for drop in drops):
            return finding
        if finding.symptom is not Symptom.WRONG or finding.pattern is Pattern.NEAR_THE_TOP:
            return finding
        summary = f"After a row has cleared, a later drop goes wrong. {finding.summary}"
        return found(Pattern.AFTER_A_CLEAR, summary, finding.moves)

    def _is_in_doubt(self, finding: Finding) -> bool:
        """A faulty fall can spoil the drop that should clear, unless the piece touches nothing."""
        *before, last = finding.moves
        well = [EMPTY_WELL, *wells_after(self._game, before)][-1]
        columns = range(last.column, last.column + last.shape.width)
        touches = any(well & squares.whole_column(self._game.grid, x) for x in columns)
        is_vague = finding.pattern not in (Pattern.ROW_STAYS, Pattern.CLEARS_UNASKED)
        return self._has_failed(Stage.FALLING) and touches and is_vague

    def _note(self, finding: Finding) -> None:
        if self._has_failed(finding.stage):
            return
        self.findings[finding.stage] = finding
        earlier = self.findings.get(Stage.CLEARING)
        if finding.stage is Stage.FALLING and earlier and earlier.pattern is Pattern.AFTER_A_CLEAR:
            del self.findings[Stage.CLEARING]  # pieces fall wrongly without a clear too

    def _first_slip(self, moves: Sequence[Move]) -> Finding | None:
        """Its moves end with a drop that is wrong, where those before it are right."""
        game, observer = self._game, self._observer
        if observer.is_right(moves):
            return None
        right, wrong = 0, len(moves)
        while wrong - right > 1:
            middle = (right + wrong) // 2
            right, wrong = (middle, wrong) if observer.is_right(moves[:middle]) else (right, middle)
        moves = moves[:wrong]
        drops, sight = list(play_moves(game, moves)), observer.see(moves)
        clears = bool(drops[-1].cleared)
        stage = Stage.CLEARING if clears else Stage.FALLING
        when = "When a row is full" if clears else "When a piece lands among others"
        if sight.outcome.symptom:
            return trouble(stage, when, moves, sight.outcome)
        if (
            sight.well is None
            or sight.well == drops[-1].well
            or (observer.counts_boards and game.output.every_drop and len(sight.wells) < wrong)
        ):
            words = "" if sight.wells else sight.words
            summary = f"{when}, your program does not print the wells that it should.{words}"
            return Finding(
                Pattern.ROWS_MOVE_WRONG if clears else Pattern.LANDS_WRONG, stage, summary, moves
            )
        before = drops[-2].well if drops[1:] else EMPTY_WELL
        return found(*slip_in(game, before, moves[-1], sight.well), moves)

    def _of_length(self, finding: Finding) -> Finding | None:
        """If quite other moves go wrong at about the same line, the number of lines does it."""
        length = len(finding.moves)
        could_be = (Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP, Pattern.CRASH)
        if length < 5 or (length <= _LINES_OF_A_LONG_FILE and finding.pattern not in could_be):
            return None
        for seed in (1, 2):
            other = Searcher(self._game, seed, self._usable).long_game(length + length // 8)
            slip = self._first_slip(other) if len(other) >= length else None
            if not slip or abs(len(slip.moves) - length) > (length // 8) * (length > 50):
                return None
        outcome = self._observer.see(finding.moves).outcome
        if outcome.symptom:
            return trouble(Stage.READING, f"On a file of {length:,} lines", finding.moves, outcome)
        summary = f"Long files go wrong: this one is right for {length - 1:,} lines, and no more."
        return found(Pattern.LONG_FILE, summary, finding.moves)

    def _smallest(self, finding: Finding) -> Finding:
        best = finding

        def shows_the_same(moves: list[Move]) -> bool:
            nonlocal best
            is_same_end = moves[-1] is finding.moves[-1]
            if finding.stage is Stage.CLEARING and finding.pattern is not Pattern.CLEARS_TOO_MUCH:
                # Most shorter files fill no row, and need no run to tell.
                drops = play_moves(self._game, moves)
                is_same_end = any(d.cleared or full_rows(self._game.grid, d.well) for d in drops)
            slip = self._first_slip(moves) if is_same_end else None
            if slip and slip.pattern is finding.pattern and not self._is_in_doubt(slip):
                best = slip if len(slip.moves) < len(best.moves) else best
                return True
            return False

        shrink(self._game, finding.moves, shows_the_same)
        return best
