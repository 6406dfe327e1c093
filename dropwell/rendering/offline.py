"""Pages as single files, with their styles and scripts inside, that need no server."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from dropwell.programs.grading import Grade
from dropwell.rendering import ROOT, drawing


@cache
def _jinja() -> Environment:
    jinja = Environment(loader=FileSystemLoader(ROOT / "templates"), autoescape=True)
    drawing.prepare(jinja)
    jinja.globals["static_file"] = lambda name: Markup((ROOT / "static" / name).read_text("utf-8"))
    return jinja


def render(template: str, **context: Any) -> bytes:
    return _jinja().get_template(f"offline/{template}").render(context).encode(errors="replace")


def report_of(grade: Grade) -> bytes:
    return render("report.html", grade=grade)
