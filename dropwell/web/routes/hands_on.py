"""The views in which the user holds a piece. Each action is a `do` in the query."""

from typing import Any

from flask import render_template, request

from dropwell.web.fields import position, whole_number
from dropwell.web.loading import counts_from_top, load_run
from dropwell.web.positions import Position
from dropwell.web.responses import wants_fragment
from game.errors import IllegalMoveError, InputError
from game.replay.frames import landing_position
from game.replay.links import link_to_moves
from game.replay.runs import Run
from game.teaching import building
from game.teaching.building import Hand, WhatIf
from game.teaching.predicting import Quiz, act, is_right, quiz_frame, read_tally, write_tally


def predict(run: Run, link: str, view: str) -> str:
    """Render Predict, after carrying out the action in the address."""
    step, tick = position(run)
    action = request.args.get("do", "")
    guess = min(whole_number("guess"), run.game.grid.height) if request.args.get("guess") else None
    answered = "answered" in request.args and guess is not None and step < len(run.drops)
    quiz = Quiz(step, guess, answered, read_tally(request.args.get("tally", ""), run))
    quiz = act(run, quiz, action, whole_number("row"))

    asked = Position.of(link, quiz.step, tick if quiz.step == step else 0)
    return _render(
        asked,
        {"view": view, "guess": quiz.row, "answered": 1 if quiz.answered else None},
        run=run,
        link=link,
        place=Position.of(link, *landing_position(run, quiz.step + 1)) if quiz.answered else asked,
        frame=quiz_frame(run, quiz),
        quiz=quiz,
        tally=write_tally(quiz.tally),
        right=quiz.answered and is_right(run, quiz),
    )


def build(origin: Run, link: str, view: str) -> str:
    """Render What if?, after carrying out the action in the address.

    The address stays that of the run that the what-if started from, so the way back is kept.
    """
    game, action = origin.game, request.args.get("do", "")
    back = Position.of(link, *position(origin))
    kept = min(whole_number("kept", back.step), len(origin.legal_drops))
    what_if = WhatIf(kept, building.read_added(game, request.args.get("added", "")))
    hand = _hand(building.first_hand(origin, kept))
    if action == "undo":
        what_if, handed_back = what_if.undone(origin)
        hand = handed_back or hand
    hand = building.adjust(game, hand, action, whole_number("column"))

    run, built_link = _played(origin, what_if)
    just_dropped, refusal = False, ""
    if action in ("drop", "pick"):
        try:
            what_if = what_if._replace(added=(*what_if.added, building.next_move(run, hand)))
            run, built_link = _played(origin, what_if)
            just_dropped = True
        except IllegalMoveError as error:
            refusal = f"Nothing was dropped: {error}"
    # A mouse that passes over the board must not wipe out what the drop did.
    is_fresh = just_dropped or (action == "point" and "dropped" in request.args)
    frame = building.hand_frame(run, hand, just_dropped, is_fresh)

    is_changed = what_if.added or what_if.kept < back.drop - 1
    state = {"kept": what_if.kept, "added": building.write_added(what_if.added)}
    return _render(
        back,
        {
            "view": view,
            **state,
            "piece": hand.piece,
            "rotation": hand.rotation,
            "left": hand.column,
            "dropped": 1 if is_fresh and run.drops[-1:] and run.drops[-1].cleared else None,
        },
        run=origin,
        link=link,
        built=Position.of(built_link, len(run.drops)),
        place=Position.of(built_link, len(run.drops)) if is_changed else back,
        frame=frame._replace(sentence=refusal or frame.sentence),
        hand=hand,
        refused=bool(refusal),
    )


def _hand(default: Hand) -> Hand:
    return Hand(
        request.args.get("piece", default.piece).upper(),
        whole_number("rotation", default.rotation),
        whole_number("left", default.column),
    )


def _played(origin: Run, what_if: WhatIf) -> tuple[Run, str]:
    name = f"What if: {origin.name.removeprefix('What if: ')}" if origin.name else ""
    link = link_to_moves(origin.game, what_if.moves(origin), name)
    run = load_run(link)
    if run.problems:
        raise InputError("The added moves in this link overflow the well.")
    return run, link


def _render(asked: Position, state: dict[str, Any], **context: Any) -> str:
    state["rows"] = "top" if counts_from_top() else None
    fields = {"step": asked.step, "frame": asked.tick or None, **state}
    return render_template(
        "partials/hands_step.html" if wants_fragment() else "views/hands_on.html",
        **context,
        view=state["view"],
        asked=asked,
        board=context["frame"].board,
        shown=asked.at(context["frame"].step, context["frame"].tick),
        address=asked.query(**state),
        fields={name: value for name, value in fields.items() if value not in (None, "")},
    )
