import pytest

from dropwell.marking.lms.downloads import opened
from dropwell.programs.archives import read_contents
from dropwell.programs.submission import choose_source
from game import InputError
from game.builtin import built_in_game
from tests.dropwell.marking.classes import zip_of

GAME = built_in_game("pentominoes")
OLD, NEW = (f"#include <stdio.h>\nint main(void) {{ return {n}; }}".encode() for n in (1, 2))
BLACKBOARD = "Home_work 2_{}_attempt_2024-09-{}-21-26-00"


def chosen(tmp_path, files, as_folder=False):
    """For each student, the chosen source and the flags, or why there is none."""
    path = tmp_path / "class"
    if as_folder:
        for name, content in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).mkdir() if name.endswith("/") else (path / name).write_bytes(content)
    else:
        path.write_bytes(zip_of(files))
    found = {}
    with opened(path, GAME, tmp_path / "out") as download:
        for each in download.submissions:
            try:
                found[each.student, each.id] = choose_source(read_contents(each.entries), [GAME])
            except InputError as error:
                found[each.student, each.id] = str(error)
    return found


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize(
    ("files", "who"),
    [
        (
            {"doeann_5_10_pentominoes.c": OLD, "doeann_LATE_5_11_pentominoes-1.c": NEW},
            ("doeann", "5"),
        ),
        ({"submissions/LATE_anon_aB3x_77_pentominoes.c": NEW}, ("aB3x", "aB3x")),
        ({"_5_10_HW2_1_2.zip": zip_of({"a/b/pentominoes.c": NEW})}, ("5", "5")),
        ({"Ann Doe_5_assignsubmission_file/pentominoes.c": NEW}, ("Ann Doe", "5")),
        ({"Åsa Ø_5_assignsubmission_file_/a.zip": zip_of({"pentominoes.c": NEW})}, ("Åsa Ø", "5")),
        ({"Participant_5_assignsubmission_file_pentominoes.c": NEW}, ("Participant 5", "5")),
        (
            {
                BLACKBOARD.format("a_doe", 23) + "_pentominoes.c": OLD,
                BLACKBOARD.format("a_doe", 24) + "_pentominoes.c": NEW,
                BLACKBOARD.format("a_doe", 24) + ".txt": b"Name: Ann Doe (a_doe)\nAssignment: 2",
            },
            ("Ann Doe", "a_doe"),
        ),
        (
            {
                "5-9 - Ann Doe-Li - Sep 24, 2024 1126 AM/pentominoes.c": OLD,
                "5-9 - Ann Doe-Li - Sep 24, 2024 926 PM/pentominoes.c": NEW,
                "5-9 - Ann Doe-Li - Sep 9, 2024 1159 PM - pentominoes.c": OLD,
                "index.html": b"",
            },
            ("Ann Doe-Li", "5"),
        ),
        ({"ann.c": NEW, ".DS_Store": b"", "export.csv": b""}, ("ann", "ann")),
        (
            {"ann/pentominoes.c": NEW, "ann/copy/pentominoes.c": NEW, "ann/a.out": b"\x7fELF"},
            ("ann", "ann"),
        ),
    ],
)
def test_the_latest_attempt_is_taken_without_doubt(tmp_path, files, who, as_folder):
    found = chosen(tmp_path, files, as_folder)
    assert list(found) == [who]
    source, flags = found[who]
    assert (source.name, source.code, flags) == ("pentominoes.c", NEW, [])


def nested(depth):
    return zip_of({"inner.zip": nested(depth - 1)} if depth > 1 else {"pentominoes.c": NEW})


@pytest.mark.slow
@pytest.mark.parametrize("as_folder", [False, True])
def test_every_student_is_accounted_for(tmp_path, as_folder):
    files = {
        "empty/": b"",
        "essay.pdf": b"%PDF",
        "rivals/pentominoes.c": OLD,
        "rivals/pentominoes (1).c": NEW,
        "misnamed/pentominoes.c.txt": NEW,
        "headers.zip": zip_of({"../../pentominoes.c": b'#include "w/a.h"\n' + NEW, "w\\a.h": b"x"}),
        "deep.zip": nested(4),
        "many.zip": zip_of({f"{n}.txt": b"" for n in range(2_001)}),
        "bomb.zip": zip_of({f"{n}.txt": bytes(1_000_000) for n in range(70)}),
    }
    found = {who[0]: each for who, each in chosen(tmp_path, files, as_folder).items()}
    assert found["empty"] == "It holds no files."
    assert "only `essay.pdf`" in found["essay"]
    assert (found["rivals"].source.code, "several programs" in found["rivals"].flags[0]) == (
        NEW,
        True,
    )
    assert "no `.c` file" in found["misnamed"].flags[0]
    assert found["headers"].source.headers == {"w/a.h": b"x"}
    assert "inside 3 other zips" in found["deep"]
    assert "limit of 2,000 files" in found["many"]
    assert "limit of 64 MB" in found["bomb"]
    assert [path.name for path in tmp_path.iterdir()] == ["class"]
