"""What a compiler's common messages mean. The rules are in `compiler_advice.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Advice(NamedTuple):
    label: str
    found: str
    sign: str
    remedy: str
    example: Sequence[str] = ()


@cache
def every_advice() -> list[Advice]:
    rules = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Advice(label, **rule) for label, rule in rules.items()]


def advice_for(message: str) -> Advice | None:
    return next((each for each in every_advice() if re.search(each.sign, message)), None)
