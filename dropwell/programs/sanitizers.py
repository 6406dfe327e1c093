"""A second build of a C source, which stops at a bad index and says on which line."""

import re
import sys

from dropwell.programs.compiler import QUIET_FLAGS, SOURCE_NAME
from dropwell.programs.program import Program
from dropwell.programs.runner import process_for
from dropwell.programs.sandbox.client import Process, ProcessResult
from game.assessment.explaining.evidence import BadAccess
from game.assessment.patterns import Pattern
from game.engine.rules import Game
from game.observing.workarounds import Feed

_SECONDS_FOR_A_REPORT = 0.6  # Looking up a report's lines takes time that is not the program's.
_ASAN_OPTIONS = "detect_leaks=0:allocator_may_return_null=1:max_malloc_fill_size=1000000"
# A quarter of the build's time goes on checking the sanitizers' own libraries.
_QUICK_LINKING = ["-Wl,--allow-shlib-undefined"] if sys.platform == "linux" else []
_FRAME = re.compile(rf"^ +#\d+ \S+ in \w+ \S*?{re.escape(SOURCE_NAME)}:(\d+)", re.M)
_UNDEFINED = re.compile(rf"{re.escape(SOURCE_NAME)}:(\d+):\d+: runtime error: (.*)")
_UNSET = re.compile(rf"{re.escape(SOURCE_NAME)}:(\d+):\d+: warning: [^'\n]*'(\w+).*uninitialized")
_BAD_INDEX = re.compile(r"index (-?\d+) out of bounds for type '[^\[']*((?:\[\d+\])+)")
_FRAME_0 = re.compile(r"^ +#0 ", re.M)
_READS_A_STRING = re.compile(r"printf|puts|scanf|strl?en|str(n?cmp|cpy|cat|chr|to)|atoi")
_ARRAY = re.compile(
    r"global variable '(?P<global>\w+)'(?: defined in '[^':]*:(?P<at>\d+))?"
    r"|'(?P<local>\w+)'(?: \(line (?P<line>\d+)\))? <== Memory"
)
_BLOCK = re.compile(
    r"(?:right of|after) (?P<size>\d+)-byte region.*\nallocated by.*\n"
    rf".*?(?P<by>malloc|calloc|realloc)\b.*\n.*{re.escape(SOURCE_NAME)}:(?P<line>\d+)"
)
_ADDRESS_FAULTS = {
    "buffer-overflow|buffer-underflow|-param-overlap": "goes outside an array",
    "use-after-free|double-free|bad-free": "uses memory that was freed, or never allocated",
    "use-after-return|use-after-scope": "uses a local variable that no longer exists",
    r"SEGV[^\n]* 0x0{9}[0-9a-f]{3}\b": "uses a null pointer",
    "SEGV": "uses a pointer or an index that leads nowhere",
}
_DIVIDES = "divides by zero", Pattern.DIVISION


class Sanitized:
    """A build with the sanitizers. `filling` says how its variables start: `pattern` or `zero`."""

    def __init__(self, program: Program, filling: str) -> None:
        self._program, game, compiler = program, program.game, program.compiler
        bounds = "bounds" if compiler.is_clang else "bounds-strict"
        checks = f"-fsanitize=address,{bounds},integer-divide-by-zero"
        standard = [flag for flag in game.build.gcc_flags if flag.startswith("-std=")]
        flags = [
            *(standard or ["-std=gnu11"]),
            *QUIET_FLAGS,
            "-g1",
            checks,
            "-fno-sanitize-recover=all",
            *_QUICK_LINKING,
        ]
        self._path, result = program.compile([*flags, f"-ftrivial-auto-var-init={filling}"])
        # Only gcc 12 and later know this flag.
        self.fills_variables = "trivial-auto-var-init" not in result.errors
        if not self.fills_variables:
            self._path, _ = program.compile(flags)
        self._environment = {
            "ASAN_OPTIONS": f"{_ASAN_OPTIONS}:malloc_fill_byte={0 if filling == 'zero' else 190}",
            "UBSAN_OPTIONS": "print_stacktrace=0",  # Its message has the line already.
        }

    def run(self, feed: Feed) -> ProcessResult | None:
        """Run the sanitized build on a moves file, or return None if there is no such build."""
        return self.run_as(
            process_for(self._program.game, [], feed, self._program.settings.seconds)
        )

    def run_as(self, process: Process) -> ProcessResult | None:
        """Run the sanitized build, if any, with this process's files and arguments."""
        if not self._path:
            return None
        result = self._program.execute(
            process._replace(
                command=[self._path, *process.command],
                environment=self._environment,
                is_sanitized=True,
                seconds=max(process.seconds, _SECONDS_FOR_A_REPORT),
            )
        )
        has_started = "ASan runtime" not in result.errors and "shadow memory" not in result.errors
        return result if has_started else None

    def unset_variable(self) -> BadAccess | None:
        """Return the first variable that the optimising compiler warns may have no value."""
        _, result = self._program.compile(["-std=gnu11", "-O2", "-fno-inline", "-Wall", "-lm"])
        if not (unset := _UNSET.search(result.errors)):
            return None
        return BadAccess(int(unset[1]), f"may use `{unset[2]}` before it has a value")


def report_in(result: ProcessResult, program: Program) -> BadAccess | None:
    """Return the bad access that a sanitizer has reported, in a beginner's words, or None."""
    if undefined := _UNDEFINED.search(result.errors):
        line, index = int(undefined[1]), _BAD_INDEX.match(undefined[2])
        return (
            BadAccess(line, _bad_index(program.game, int(index[1]), index[2]))
            if index
            else BadAccess(line, *_DIVIDES)
        )
    stack = result.errors.partition("is located")[0]
    frame, headline = _FRAME.search(stack), re.search(r"ERROR: AddressSanitizer: (.*)", stack)
    if not (frame and headline):
        return None
    line, library = int(frame[1]), stack[: frame.start()]
    if "FPE" in headline[1]:
        return BadAccess(line, *_DIVIDES)
    if "stack-overflow" in headline[1]:
        return BadAccess(line, "runs out of stack", Pattern.RECURSION)
    is_unread = result.files_read and not any(result.files_read)
    if "SEGV" in headline[1] and is_unread and re.search(r"scanf|gets|getc|feof|fclose", library):
        return BadAccess(line, "uses a file that did not open", Pattern.FILE_NOT_OPEN)
    if "SEGV" in headline[1] and re.search(r"printf|scanf|puts", library):
        return BadAccess(line, "passes an argument that does not fit its `%`", Pattern.CONVERSION)
    what = next(
        (words for sign, words in _ADDRESS_FAULTS.items() if re.search(sign, headline[1])), ""
    )
    if "heap-buffer-overflow" in headline[1] and (block := _BLOCK.search(result.errors)):
        return _past_a_block(program, line, block, is_in_library=bool(_FRAME_0.search(library)))
    if array := _ARRAY.search(result.errors):
        name = array["global"] or array["local"]
        declared = array["at"] or array["line"]
        if "WRITE of size" in library and re.search(r"scanf|gets", library):
            remarks = (f"`{name}` is too short. It is declared on line {declared}.",)
            what = "reads more characters than its array has room for"
            return BadAccess(line, what, Pattern.SHORT_BUFFER, remarks if declared else (), name)
        starts_before_it = "underflows this variable" in result.errors
        if "READ of size" in library and _READS_A_STRING.search(library) and not starts_before_it:
            what = "reads past the end of a string that has no `'\\0'` to end it"
            return BadAccess(line, what, Pattern.UNENDED_STRING, array=name)
        return BadAccess(line, what, array=name) if what else None
    return BadAccess(line, what) if what else None


def _past_a_block(
    program: Program, line: int, block: re.Match[str], is_in_library: bool
) -> BadAccess:
    """Describe an access past the end of a block from `malloc`."""
    what = f"goes past the end of the {block['size']} bytes from `{block['by']}`"
    text, asking = program.source.line(line), program.source.line(int(block["line"]))
    # The block is surely too small if there is no index to blame, or after `p = malloc(sizeof(p))`.
    is_certain = is_in_library or ("->" in text and "[" not in text)
    is_certain |= bool(re.search(r"(\w+) *=.*sizeof *\(? *\1 *[)*]", asking))
    small = f"block from `{block['by']}` on line {block['line']} is too small"
    remark = f"The {small}." if is_certain else f"Either the {small}, or the index is too large."
    return BadAccess(line, what, remarks=(remark,))


def _bad_index(game: Game, index: int, dimensions: str) -> str:
    """Describe a bad index into an array whose sizes are written like `[12][10]`."""
    sizes = [int(size) for size in re.findall(r"\d+", dimensions)]
    height, width = game.grid.height, game.grid.width
    if sizes == [height, width] and height != width:
        return f"uses row {index}, but the rows are 0 to {height - 1}"
    return f"uses index {index} of an array whose indexes are 0 to {sizes[0] - 1}"
