"""Each student's report, and the zip of them that the course system takes back."""

import re
import zipfile
from collections.abc import Sequence

from dropwell.marking.folder import Folder
from dropwell.marking.lms.systems import System
from dropwell.marking.rows import Row
from dropwell.marking.rubric import Rubric
from dropwell.rendering.offline import render
from dropwell.writing import add_to_zip, zipped


def write_reports(folder: Folder, rows: Sequence[Row], rubric: Rubric, system: System) -> None:
    with folder.writing("feedback.zip") as file, zipfile.ZipFile(file, "w") as archive:
        for row in rows:
            record = folder.recall(row.fingerprint)
            page = render("marked.html", row=row, rubric=rubric, report=record and record.report)
            folder.write(f"reports/{row.report_name}", page)
            text = "\n".join(
                [
                    f"Mark: {row.mark.total:g} out of 100",
                    *row.flags,
                    "",
                    record.text if record else "",
                ]
            )
            add_to_zip(archive, *_for_system(system, row, page, text))


def _for_system(system: System, row: Row, page: bytes, text: str) -> tuple[str, bytes]:
    name = row.submission.name_in_download
    if system is System.CANVAS:
        # Canvas shows the file under the submission's own name, so it must be of the same kind.
        if name.lower().endswith((".c", ".cpp", ".h", ".txt")):
            return name, f"/*\n{text.replace('*/', '* /')}*/\n".encode(errors="replace")
        return name, page if name.endswith(".html") else zipped([("report.html", page)])
    if system is System.MOODLE and (prefix := re.match(r".+?_\d+_assignsubmission_", name)):
        is_folder = name.rstrip("_") == f"{prefix[0]}file"
        return f"{name}/report.html" if is_folder else f"{prefix[0]}file_report.html", page
    return row.report_name, page
