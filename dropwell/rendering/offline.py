"""Pages as single files, with their styles and scripts inside, that need no server."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, select_autoescape
from markupsafe import Markup

from dropwell.programs.grader import Grade
from dropwell.rendering import drawing
from dropwell.rendering.files import ROOT

_IMPORT = re.compile(r'(?<= from ")(?:\.|\.\./vendor)/([\w-]+)\.js(?=")')
_ELSEWHERE = {
    "codemirror": "vendor/codemirror",
    "timeline": "js/stored-timeline",  # The usual timeline would ask a server.
}


@cache
def _jinja() -> Environment:
    jinja = Environment(loader=FileSystemLoader(ROOT / "templates"), autoescape=select_autoescape())
    prepare(jinja)
    return jinja


def prepare(jinja: Environment) -> None:
    drawing.prepare(jinja)
    jinja.globals.update(static_file=static_file, import_map=import_map)


def static_file(name: str) -> Markup:
    return Markup((ROOT / "static" / name).read_text("utf-8"))


def import_map(scripts: Iterable[str]) -> dict[str, dict[str, str]]:
    """Return an import map of these scripts and all that they import, each as a `data:` address."""
    imports: dict[str, str] = {}
    wanted = list(scripts)
    while wanted:
        if (name := wanted.pop()) not in imports:
            code = str(static_file(_ELSEWHERE.get(name, f"js/{name}") + ".js"))
            wanted += _IMPORT.findall(code)
            text = quote(_IMPORT.sub(r"\1", code), safe=" !$()*+,/:;=?@[]{}|`")
            imports[name] = f"data:text/javascript;charset=utf-8,{text}"
    return {"imports": imports}


def render_part(template: str, **context: Any) -> str:
    return _jinja().get_template(template).render(context)


def render(page: str, **context: Any) -> bytes:
    return render_part(f"offline/{page}", **context).encode(errors="replace")


def render_text(template: str, **context: Any) -> bytes:
    """Render a template that is not HTML."""
    return render_part(template, **context).encode()


def report_of(grade: Grade) -> bytes:
    return render("report.html", grade=grade)
