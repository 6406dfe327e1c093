"""Runs commands one at a time, within limits, on the far side of any sandbox.

It is started as `python -I -S -c SOURCE`, perhaps by an older Python, so it imports nothing of
Dropwell's. Requests and answers are lines of JSON, with bytes as Latin-1. When its standard input
closes, for whatever reason, it ends what it started and removes its folder.
"""

from __future__ import annotations

import errno
import json
import os
import resource
import select
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# As a sandbox's first process, this one has started every other in sight.
IS_CONFINED = os.getpid() == 1
ENVIRONMENT = dict(os.environ)
TICK_SECONDS = 0.01
MOST_OUTPUT_BYTES = 1024 * 1024
MOST_WRITTEN_BYTES = 6 * 1024 * 1024  # So much is read of a file that a run has written.
KEPT_ERROR_BYTES = 16 * 1024  # So much is kept of the start, and as much of the end.
MOST_SLOWDOWN = 30  # However busy the machine is, a run ends after this many times its limit.
LEAST_PATIENCE_SECONDS = 10  # A run with a short limit still gets this long.
NEARLY_ALL = 0.95
ELF_64_BIT = b"\x7fELF\x02\x01"
NEARLY_FULL_BYTES = 64 * 1024
ADDR_NO_RANDOMIZE, PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 0x40000, 4, 36
PR_SET_SECCOMP, SECCOMP_MODE_FILTER, CLONE_NEWUSER = 22, 2, 0x10000000
# For each processor: its number in an audit record, and those of `clone`, `unshare` and `clone3`.
SYSTEM_CALLS = {"x86_64": (0xC000003E, 56, 272, 435), "aarch64": (0xC00000B7, 220, 97, 435)}

# They are kept here by their paths, since no run can change them here.
programs: dict[str, bytes] = {}
stamps: dict[str, tuple[int, ...]] = {}  # These show whether a program's file has been changed.


def main() -> None:
    """Answer Dropwell's requests, one at a time, until its pipe closes."""
    home = os.path.join(
        sys.argv[1], "dropwell" if IS_CONFINED else f"dropwell-{os.urandom(8).hex()}"
    )
    os.mkdir(home, 0o711)
    wake, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    # The first process of a sandbox never gets a signal that it leaves at its default.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if not IS_CONFINED:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":
        import ctypes

        libc = ctypes.CDLL(None)
        # With fixed addresses, a stray read gives the same each time.
        libc.personality(ADDR_NO_RANDOMIZE)
        libc.prctl(PR_SET_CHILD_SUBREAPER, 1)
        libc.prctl(PR_SET_DUMPABLE, 0)
        if "no-userns" in sys.argv[2:]:
            forbid_user_namespaces(libc)
    try:
        os.chdir(home)
        print(json.dumps({"home": home, "sees_reads": sees_reads()}), flush=True)
        for line in sys.stdin:
            request = json.loads(line)
            print(json.dumps(run_request(request, home, wake)), flush=True)
            # The tidying is done while Dropwell reads the answer.
            start_afresh(home, request["user"])
    finally:
        remove(home)


def forbid_user_namespaces(libc: Any) -> None:
    """Install a seccomp filter that forbids user namespaces, as `--disable-userns` does.

    A program could lift any limit inside such a namespace.
    """
    import ctypes

    processor, clone, unshare, clone3 = SYSTEM_CALLS[os.uname().machine]
    load, if_equal, if_at_least, if_any_bit, answer = 0x20, 0x15, 0x35, 0x45, 0x06
    steps = [  # Each step says how many steps to skip if it is true, and how many if it is not.
        (load, 0, 0, 4),
        (if_equal, 0, 8, processor),
        (load, 0, 0, 0),
        (if_at_least, 6, 0, 0x40000000),  # The calls of x32 have other numbers.
        (if_equal, 5, 0, clone3),  # Its flags cannot be seen, and libc falls back on `clone`.
        (if_equal, 1, 0, clone),
        (if_equal, 0, 2, unshare),
        (load, 0, 0, 16),
        (if_any_bit, 1, 0, CLONE_NEWUSER),
        (answer, 0, 0, 0x7FFF0000),  # This allows the call.
        (answer, 0, 0, 0x00050000 | errno.ENOSYS),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0):
        sys.exit("this kernel has no seccomp filters, which bubblewrap before 0.8 needs")


def sees_reads() -> bool:
    """Return whether reading a file changes its access time here."""
    write("probe", "x")
    with open("probe") as file:
        file.read()
    return os.stat("probe").st_atime > 0


def write(name: str, text: str) -> None:
    if not os.path.isdir(os.path.dirname(name) or "."):
        os.makedirs(os.path.dirname(name))
    with open(name, "wb") as file:
        file.write(text.encode("latin-1"))
    os.utime(name, (0, time.time()))


def start_of(path: str) -> str:
    """Return the first bytes of a plain file, or nothing for any other kind.

    A program may have put a link or a pipe in the file's place.
    """
    with suppress(OSError):
        if os.path.isfile(path) and not os.path.islink(path):
            with open(path, "rb") as file:
                return file.read(MOST_WRITTEN_BYTES).decode("latin-1")
    return ""


def run_request(request: dict[str, Any], home: str, wake: int) -> dict[str, Any]:
    """Run one command in a new folder, and return what it printed, read, made and wrote."""
    folder, command = f"{home}/run", request["command"][0]
    os.mkdir(folder)
    if command in programs and command not in stamps:
        with open(os.open(command, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
            file.write(programs[command])
        os.chmod(command, 0o755)
        os.utime(command, (0, 0))  # With the times at 0, any later write shows.
        stamps[command] = stamp_of(command)
    if request["user"]:
        os.chown(folder, request["user"], request["user"])
    paths = [os.path.join(folder, name) for name in request["files"]]
    for path, text in zip(paths, request["files"].values()):  # noqa: B905
        write(path, text)
    write("input", request["input"])
    keyboard = os.open("input", os.O_RDONLY)
    output, output_end = os.pipe()
    errors, errors_end = os.pipe()
    try:
        pid = start(request, folder, (keyboard, output_end, errors_end))
    except OSError as error:
        pid, answer = 0, {"failure": f"{command} cannot be started: {error.strerror}", "status": 1}
    for descriptor in (output_end, errors_end):
        os.close(descriptor)
    try:
        if pid:
            answer = watch(pid, request, output, errors, wake)
    except BaseException:
        end_children(pid)
        raise
    answer["read_input"] = os.lseek(keyboard, 0, os.SEEK_CUR) > 0
    answer["read"] = [os.path.exists(path) and os.stat(path).st_atime > 0 for path in paths]
    answer["program"] = ""
    if request["makes"] and not (answer["status"] or answer["passed"]):
        with suppress(FileNotFoundError), open(f"{folder}/{request['makes']}", "rb") as made:
            answer["program"] = path = f"{home}/program-{len(programs)}"
            programs[path] = made.read()
    answer["written"] = [start_of(f"{folder}/{name}") for name in request["writes"]]
    for descriptor in (keyboard, output, errors):
        os.close(descriptor)
    return answer


def start_afresh(home: str, user: int) -> None:
    """Remove all that a run has left in its folder, and in /tmp if that is its own."""
    if IS_CONFINED:
        os.chmod("/tmp", 0o755)
    if IS_CONFINED or user:
        for path in (f"/tmp/{name}" for name in os.listdir("/tmp")):
            with suppress(OSError):
                if path != home and (IS_CONFINED or os.lstat(path).st_uid == user):
                    remove(path)
    if os.path.islink(home) or not os.path.isdir(home):
        remove(home)
        os.mkdir(home)
    os.chmod(home, 0o711)
    os.chdir(home)
    paths = [f"{home}/{name}" for name in os.listdir(home)]
    intact = {path: stamps[path] for path in paths if stamps.get(path) == stamp_of(path)}
    for path in set(paths) - set(intact):
        remove(path)
    stamps.clear()
    stamps.update(intact)


def stamp_of(path: str) -> tuple[int, ...]:
    """Return numbers that differ once a file has been changed or replaced."""
    about = os.lstat(path)
    return about.st_ino, about.st_mode, about.st_size, about.st_mtime_ns, about.st_ctime_ns


def start(request: dict[str, Any], folder: str, streams: tuple[int, int, int]) -> int:
    """Start the command, and return its process id. Raise OSError if it cannot be started."""
    limits = {getattr(resource, name): most for name, most in request["limits"].items()}
    options: dict[str, Any] = {}
    if user := request["user"]:
        options = {"user": user, "group": user, "extra_groups": []}
        options["preexec_fn"] = partial(set_limits, limits)
    # Without those options there is no fork, which takes as long as a run. So the child inherits
    # its limits. Only the one on addresses differs between runs, and is made firm afterwards.
    addresses, usual = limits.get(resource.RLIMIT_AS), resource.getrlimit(resource.RLIMIT_AS)
    set_limits({limit: most for limit, most in limits.items() if limit != resource.RLIMIT_AS})
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (addresses or usual[0], usual[1]))
    try:
        child = subprocess.Popen(
            request["command"], stdin=streams[0], stdout=streams[1], stderr=streams[2], cwd=folder,
            env={**ENVIRONMENT, **request["environment"]}, start_new_session=True, **options,
        )  # fmt: skip
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)
    child.returncode = 0  # Only `watch` may wait for the child.
    if addresses and sys.platform == "linux":
        with suppress(OSError, ValueError):
            resource.prlimit(child.pid, resource.RLIMIT_AS, (addresses, addresses))
    return child.pid


def set_limits(limits: dict[int, int]) -> None:
    for limit, most in limits.items():
        with suppress(ValueError, OSError):  # There may be a lower limit already.
            resource.setrlimit(limit, (most, most))


def watch(pid: int, request: dict[str, Any], output: int, errors: int, wake: int) -> dict[str, Any]:
    """Collect a process's output until it ends, and kill it if it passes a limit."""
    began = time.monotonic()
    taken = {output: b"", errors: b""}
    passed = ""
    open_streams, status, checked, worked, slept = [output, errors], None, 0.0, 0.0, 0.0
    patience = max(MOST_SLOWDOWN * request["seconds"], LEAST_PATIENCE_SECONDS)
    while status is None or open_streams:
        ready = select.select([*open_streams, wake, 0], [], [], TICK_SECONDS)[0]
        if 0 in ready:
            raise SystemExit  # No request comes during another, so Dropwell has gone.
        for stream in ready:
            chunk = os.read(stream, 65_536)
            if stream == errors and len(taken[errors]) > 2 * KEPT_ERROR_BYTES:
                taken[errors] = taken[errors][:KEPT_ERROR_BYTES] + taken[errors][-KEPT_ERROR_BYTES:]
            if stream != wake:
                taken[stream] += chunk
                if not chunk:
                    open_streams.remove(stream)
        elapsed = time.monotonic() - began
        if status is not None:
            if not ready:
                open_streams = []
        elif (ended := os.wait4(pid, os.WNOHANG))[0]:
            status, worked = ended[1], max(worked, ended[2].ru_utime + ended[2].ru_stime)
            passed = passed or limit_met(request, status, ended[2].ru_maxrss * 1024)
            end_children(pid)
        elif len(taken[output]) > MOST_OUTPUT_BYTES:
            passed = "output"
        elif elapsed > checked + TICK_SECONDS and (IS_CONFINED or elapsed > request["seconds"]):
            worked, is_asleep, memory = usage(pid)
            if is_asleep:
                slept += elapsed - checked
            checked = elapsed
            if max(worked, slept) > request["seconds"] or elapsed > patience:
                passed = "time"
            elif memory > request["memory"] > 0:
                passed = "memory"
            elif has_all_its_processes(request):
                passed = "processes"
            elif is_disk_full(request):
                passed = "disk"
        if passed and status is None:
            os.kill(pid, signal.SIGKILL)
    passed = passed or ("output" if len(taken[output]) > MOST_OUTPUT_BYTES else "")
    return {
        "output": taken[output][:MOST_OUTPUT_BYTES].decode("latin-1"),
        "errors": taken[errors].decode("latin-1"),
        "status": -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status),
        "passed": passed,
        "failure": "",
        "worked": worked,
        "slept": slept,
    }


def limit_met(request: dict[str, Any], status: int, memory: int) -> str:
    """Return the limit, if any, that a process which has ended by itself ran into."""
    if os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGXFSZ:
        return "file size"
    if os.WIFSIGNALED(status):  # A program whose arrays do not fit crashes as it is loaded.
        memory = max(memory, size_when_loaded(request))
    if memory > request["memory"] > 0:
        return "memory"
    if has_all_its_processes(request, ended=1):
        return "processes"
    return "disk" if is_disk_full(request) else ""


def size_when_loaded(request: dict[str, Any]) -> int:
    """Return the size of the program's largest part, if that is too large for it to be loaded."""
    code, size = programs.get(request["command"][0], b""), 0
    if code.startswith(ELF_64_BIT) and "RLIMIT_AS" in request["limits"]:
        start, length, count = struct.unpack_from("<Q14xHH", code, 32)
        size = max(struct.unpack_from("<Q", code, start + n * length + 40)[0] for n in range(count))
    return size if size > request["limits"].get("RLIMIT_AS", 0) * NEARLY_ALL else 0


def has_all_its_processes(request: dict[str, Any], ended: int = 0) -> bool:
    """Return whether the sandbox holds as many processes as it may, this one among them."""
    if not IS_CONFINED:
        return False
    count = sum(name.isdigit() for name in os.listdir("/proc"))
    return bool(count + ended >= request["limits"]["RLIMIT_NPROC"] - 1)


def is_disk_full(request: dict[str, Any]) -> bool:
    if not request["disk"]:
        return False
    disk = os.statvfs("/tmp")
    return bool(
        (disk.f_blocks - disk.f_bfree) * disk.f_frsize > request["disk"] - NEARLY_FULL_BYTES
    )


def usage(session: int) -> tuple[float, bool, int]:
    """Return a run's processor time, whether all its processes are asleep, and its bytes of memory.

    Waiting for a core or for the disk is not sleep, so a busy machine changes no verdict. Only
    Linux tells any of this. Elsewhere a run counts as asleep, and so the clock limits it.
    """
    worked, is_asleep, memory, tick = 0.0, True, 0, 1 / os.sysconf("SC_CLK_TCK")
    for pid, fields in processes():
        if IS_CONFINED or int(fields[3]) == session:
            own = (int(fields[11]) + int(fields[12])) * tick
            with suppress(OSError, ValueError), open(f"/proc/{pid}/schedstat") as file:
                # This figure is finer, but it counts only one thread.
                own = max(own, int(file.read().split()[0]) / 1e9)
            # These two fields hold the time of the children that have ended.
            worked += own + (int(fields[13]) + int(fields[14])) * tick
            is_asleep = is_asleep and fields[0] not in (b"R", b"D")
            memory += int(fields[21]) * resource.getpagesize()
    return worked, is_asleep, memory


def processes() -> list[tuple[int, list[bytes]]]:
    """Return each other process, with the fields of its `stat` file that follow its name."""
    found = []
    if sys.platform == "linux":
        for name in os.listdir("/proc"):
            if name.isdigit() and int(name) != os.getpid():
                with suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
                    found.append((int(name), file.read().rpartition(b")")[2].split()))
    return found


def end_children(group: int) -> None:
    """Kill every process that a run has started, and wait for them.

    Orphans become children of this process, so none escapes by leaving its group.
    """
    with suppress(OSError):
        os.kill(-1 if IS_CONFINED else -group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                children = [pid for pid, fields in processes() if int(fields[1]) == os.getpid()]
                if not children:
                    return
                for pid in children:
                    with suppress(OSError):
                        os.kill(pid, signal.SIGKILL)
                time.sleep(0.001)


def remove(path: str) -> None:
    with suppress(OSError, RecursionError):
        if os.path.isdir(path) and not os.path.islink(path):
            os.chmod(path, 0o700)
            for name in os.listdir(path):
                remove(os.path.join(path, name))
            os.rmdir(path)
        else:
            os.unlink(path)


if __name__ == "__main__":
    main()
    os._exit(0)  # Nothing is left to tidy, and Python's own ending takes as long as three runs.
