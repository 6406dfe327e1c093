"""The bubblewrap command that confines a student's program, and its compiler."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

NOBODY = 65_534
DISK_BYTES = 64 * 1024 * 1024
HOW_TO_GET_ONE = (
    "It needs Linux, bubblewrap (`apt install bubblewrap`), and user namespaces, "
    "which most containers forbid."
)
_IF_FORBIDDEN = (
    "It needs user namespaces. On Ubuntu 24.04 and later AppArmor forbids them: give `bwrap` a "
    "profile, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. "
    "A container needs the options in Dropwell's `compose.yaml`."
)
_IF_CONTAINED = (
    "A container needs the options in Dropwell's `compose.yaml`, or with Podman "
    "`--security-opt 'unmask=/proc/*'`."
)
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache")


def confining(compiler: str) -> list[str]:
    """Return a command that starts a Python which can see only the system's programs.

    It is empty if bubblewrap is not installed.
    """
    bubblewrap = shutil.which("bwrap")
    if not bubblewrap:
        return []
    command = [bubblewrap, "--unshare-all", "--unshare-user", "--as-pid-1"]
    # Before 0.8 these are missing, and the supervisor does the same by itself.
    known = _help_of(bubblewrap)
    if "--disable-userns" in known:
        command.append("--disable-userns")
    size = ["--size", str(DISK_BYTES)] if "--size" in known else []
    command += ["--die-with-parent", "--new-session", "--clearenv"]
    command += ["--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin"]
    command += ["--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/tmp"]
    for path in _SYSTEM:
        is_link = os.path.islink(path)
        command += (
            ["--symlink", os.readlink(path), path] if is_link else ["--ro-bind-try", path, path]
        )

    python = shutil.which("python3", path="/usr/bin") or os.path.realpath(sys.executable)
    for path in (
        *_SETTINGS,
        *_needed_by(python, "lib"),
        *_needed_by(compiler, "lib/gcc", "lib/clang"),
    ):
        command += ["--ro-bind-try", path, path]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", python]


def remedy(error: str) -> str:
    """Return advice for the error with which bubblewrap failed to start."""
    if re.search("mount proc|make / slave|pivot_root", error):
        return _IF_CONTAINED
    return _IF_FORBIDDEN if re.search("uid map|RTM_NEWADDR|namespace", error) else ""


@cache
def _help_of(bubblewrap: str) -> str:
    return subprocess.run(
        [bubblewrap, "--help"], capture_output=True, text=True, errors="replace"
    ).stdout


def _needed_by(program: str, *signs: str) -> list[str]:
    """Return the paths that the sandbox must show for a program outside the system's folders.

    A whole home folder is never among them.
    """
    if program.startswith(tuple(f"{folder}/" for folder in _SYSTEM)):
        return []
    prefix = Path(program).resolve().parent.parent
    is_installation = any((prefix / sign).is_dir() for sign in signs)
    if is_installation and not Path.home().is_relative_to(prefix):
        return [str(prefix)] if Path(program).is_relative_to(prefix) else [str(prefix), program]
    return [program]
