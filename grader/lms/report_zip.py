"""The reports as one archive: by student id, or in the folders by which Moodle hands them back."""

import io
import zipfile
from pathlib import PurePosixPath

from grader.errors import UsageError
from grader.lms.export import Export, LeftOut, why_unsettled
from grader.results import ClassResults, Result
from grader.words import Words


def reports_zip(results: ClassResults, *, for_moodle: bool, with_unsettled: bool = False) -> Export:
    """Return a zip of the reports.

    An unsettled student's report says that it is not final, and is included only `with_unsettled`.
    """
    if for_moodle and not any(result.report and result.submission.moodle_folder for result in results.students):
        raise UsageError(
            "These results do not come from a Moodle download. `grader export reports` suits other systems."
        )
    export, content = Export(), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results.students:
            if result.report is None:
                export.left_out.append(LeftOut(result.student, result.status, result.student))
            elif for_moodle and not result.submission.moodle_folder:
                export.left_out.append(LeftOut(result.student, "not from a Moodle download", result.student))
            elif not result.is_settled and not with_unsettled:
                export.left_out.append(LeftOut(result.student, why_unsettled(result, Words("en")), result.student))
            else:
                archive.writestr(name_in_zip(result, for_moodle=for_moodle), result.to_html())
                export.done.append(result)
    export.content = content.getvalue()
    return export


def name_in_zip(result: Result, *, for_moodle: bool) -> str:
    if for_moodle:
        return f"{result.submission.moodle_folder}/feedback.html"
    return PurePosixPath(result.report or "").name
