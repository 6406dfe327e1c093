"""Pages as single files, with their styles and scripts inside, that need no server."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from dropwell.programs.grader import Grade
from dropwell.rendering import drawing
from dropwell.rendering.files import ROOT


@cache
def _jinja() -> Environment:
    jinja = Environment(loader=FileSystemLoader(ROOT / "templates"), autoescape=True)
    drawing.prepare(jinja)
    jinja.globals["static_file"] = lambda name: Markup((ROOT / "static" / name).read_text("utf-8"))
    return jinja


def render_part(template: str, **context: Any) -> str:
    return _jinja().get_template(template).render(context)


def render(page: str, **context: Any) -> bytes:
    return render_part(f"offline/{page}", **context).encode(errors="replace")


def report_of(grade: Grade) -> bytes:
    return render("report.html", grade=grade)
