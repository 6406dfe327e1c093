"""Starts the grader, after giving Python 3.10 the two things that it lacks."""

import enum
import sys
from pathlib import Path


class _StrEnum(str, enum.Enum):  # noqa: UP042
    def __str__(self) -> str:
        return str(self.value)


if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    sys.path.append(str(source / "spare"))
    vars(enum).setdefault("StrEnum", _StrEnum)

    from dropwell.marking.gradescope import autograde

    autograde(source.parent)
