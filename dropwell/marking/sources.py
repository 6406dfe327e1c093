"""Each student's files, unpacked, for assistants and similarity checkers."""

import logging
import re
from collections.abc import Mapping

from dropwell.marking.folder import Folder
from dropwell.marking.lms.downloads import Submission

_log = logging.getLogger(__name__)

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"\\|?*]|^\.|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))'
)
_LONGEST_NAME = 60  # Each character may take four bytes, and a name can have 255.


def write_sources(folder: Folder, submission: Submission, files: Mapping[str, bytes]) -> None:
    """Write a student's files into the marks folder, in place of those of an earlier attempt.

    A zip's own name is left out of the paths, if they stay distinct without it.
    """
    home = f"sources/{submission.file_stem}"
    short = [re.sub(r"[^/]*\.zip/", "", path, flags=re.IGNORECASE) for path in files]
    paths = short if len(set(short)) == len(short) else files
    names = [
        "/".join([home, *(_UNSAFE.sub("_", part[-_LONGEST_NAME:]) for part in path.split("/"))])
        for path in paths
    ]
    folder.remove_others(home, names)
    for name, content in zip(names, files.values(), strict=True):
        try:
            folder.write(name, content)
        except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
            _log.warning("%s has the name of both a file and a folder: %s", name, error)
