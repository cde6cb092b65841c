"""The reports as one archive: by student id, or in the folders by which Moodle hands them back."""

import io
import zipfile
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.lms.export import Export
from grader.results import ClassResults, Result


def reports_zip(results: ClassResults, folder: Path, *, for_moodle: bool) -> Export:
    export, content = Export(), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results.students:
            if result.report is None:
                export.left_out.append((result.student, result.status))
            elif for_moodle and not result.submission.moodle_folder:
                export.left_out.append((result.student, "not from a Moodle download"))
            else:
                archive.write(folder / result.report, name_in_zip(result, for_moodle=for_moodle))
                export.done.append(result)
    if for_moodle and not export.done:
        raise UsageError(
            "These results do not come from a Moodle download. `grader export reports` suits other systems."
        )
    export.content = content.getvalue()
    return export


def name_in_zip(result: Result, *, for_moodle: bool) -> str:
    if for_moodle:
        return f"{result.submission.moodle_folder}/feedback.html"
    return PurePosixPath(result.report or "").name
