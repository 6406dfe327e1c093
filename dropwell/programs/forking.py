"""Many runs of a C program forked from one process, which is far quicker than starting each.

The sandbox watches that process as it does any other, so nothing is left alive between requests.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from dropwell.programs.compiler import Compiler
from dropwell.programs.sandbox.client import Process, ProcessResult

HEADER = Path(__file__).with_suffix(".h")
_LIBRARY = "dropwell-forking.so"
_END = "\0the run has ended\n"  # as in forking.h


def run_forked(
    run: Callable[[Process], ProcessResult | None],
    first: Process,
    texts: Sequence[str],
    library: bytes = b"",
) -> list[ProcessResult]:
    """The results for these moves files, up to the first run that does not end with status 0.

    The runs share the seconds and the file name of the `first`. Its program must have been built
    with `HEADER`, unless there is a `library`.
    """
    (name,) = first.files
    files = {f"dropwell-{number}/{name}": text.encode() for number, text in enumerate(texts)}
    process = first._replace(files=files, is_a_shortcut=True)
    if library:
        environment = {**first.environment, "LD_PRELOAD": f"./{_LIBRARY}"}
        process = process._replace(files={**files, _LIBRARY: library}, environment=environment)
    result = run(process)
    # There is no telling which run took the keys, or passed another limit.
    if not result or result.read_keyboard or result.limit_passed not in ("", "time"):
        return []
    outputs, errors = result.output.split(_END.encode())[:-1], result.errors.split(_END)[:-1]
    if not len(outputs) == len(errors) <= len(texts):  # as when long errors have been cut
        return []
    read = result.files_read
    return [
        ProcessResult(output, errors[n], 0, files_read=read and [read[n]])
        for n, output in enumerate(outputs)
    ]


@cache
def forking_library(compiler: Compiler) -> bytes:
    """Empty where it cannot be built. It is Dropwell's own code, so that needs no sandbox."""
    if sys.platform != "linux":
        return b""
    with tempfile.TemporaryDirectory(prefix="dropwell-") as folder:
        library = Path(folder, _LIBRARY)
        command = [compiler.path, "-shared", "-fPIC", "-xc", str(HEADER), "-o", str(library)]
        has_failed = subprocess.run(command, capture_output=True).returncode
        return b"" if has_failed else library.read_bytes()
