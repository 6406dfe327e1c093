import subprocess

import pytest

from dropwell.marking.reports.feedback import as_c_comment


@pytest.mark.parametrize("end", ["*/", "*\\\n/", "*\\ \r\n/", "*??/\n/", "**\\\n\\\n/"], ids=repr)
def test_nothing_in_the_feedback_ends_its_comment(end):
    text = as_c_comment(f"See {end} escaped\n")
    left = subprocess.run(
        ["gcc", "-ansi", "-E", "-P", "-"], input=text, capture_output=True, text=True
    )
    assert (left.returncode, left.stdout.strip()) == (0, "")
