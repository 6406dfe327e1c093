"""The views in which the user holds a piece. Each action is a `do` in the query."""

from typing import Any
from urllib.parse import urlencode

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web.fields import whole_number
from dropwell.web.responses import wants_fragment
from game.engine.rules import Move
from game.errors import IllegalMoveError
from game.replay.frames import Frame, check_position
from game.replay.links import link_to_moves
from game.replay.runs import Run
from game.teaching.building import Hand, adjust, hand_frame, next_move
from game.teaching.predicting import Quiz, act, is_right, quiz_frame, read_tally, write_tally


def predict(run: Run, link: str, view: str) -> ResponseReturnValue:
    step, top = whole_number("step"), run.game.grid.height
    check_position(run, step)
    quiz = Quiz(
        step,
        row=min(whole_number("guess", top), top),
        answered="answered" in request.args and step < len(run.drops),
        tally=read_tally(request.args.get("tally", ""), run),
    )
    quiz = act(run, quiz, request.args.get("do", ""), whole_number("row"))
    state = {
        "guess": quiz.row if quiz.row < top else None,
        "answered": 1 if quiz.answered else None,
        "tally": write_tally(quiz.tally) or None,
    }
    right = quiz.answered and is_right(run, quiz)
    return _render(run, link, view, quiz_frame(run, quiz), state, quiz=quiz, right=right)


def build(run: Run, link: str, view: str) -> ResponseReturnValue:
    game, step, action = run.game, whole_number("step"), request.args.get("do", "")
    check_position(run, step)
    hand = Hand(
        request.args.get("piece", next(iter(game.pieces))).upper(),
        whole_number("rotation", game.notation.first_rotation),
        whole_number("left", (game.grid.width - 1) // 3),
    )
    hand = adjust(game, hand, action, whole_number("column"))
    state = {"piece": hand.piece, "rotation": hand.rotation, "left": hand.column}

    def go_on_from(moves: list[Move], **more: Any) -> ResponseReturnValue:
        query = {"step": len(moves), "view": view, **state, **more}
        return redirect(url_for(".show", link=link_to_moves(game, moves), **query), 303)

    kept = run.legal_drops[: max(0, step - 1) if action == "undo" else step]
    if len(kept) < len(run.drops) or run.problems:
        return go_on_from([drop.move for drop in kept])

    frame, refused = hand_frame(run, hand, just_dropped=action == "dropped"), False
    if action in ("drop", "pick"):
        try:
            return go_on_from([*run.moves, next_move(run, hand)], do="dropped")
        except IllegalMoveError as error:
            frame, refused = frame._replace(sentence=f"Nothing was dropped: {error}"), True
    return _render(run, link, view, frame, state, hand=hand, refused=refused)


def _render(
    run: Run, link: str, view: str, frame: Frame, state: dict[str, Any], **context: Any
) -> str:
    state = {"step": frame.step, "view": view, **state}
    state = {name: value for name, value in state.items() if value is not None}
    return render_template(
        "partials/hands_step.html" if wants_fragment() else "views/hands_on.html",
        **context,
        run=run,
        link=link,
        here=url_for(".show", link=link),
        view=view,
        frame=frame,
        state=state,
        address="?" + urlencode(state),
    )
