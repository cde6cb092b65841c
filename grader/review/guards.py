"""Who may reach the pages, and what a browser may do with them."""

import contextlib
import hmac
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException
from werkzeug.utils import redirect

from grader.review.ticket import Ticket

# Any port is allowed, because the near end of an SSH tunnel may have another.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?")

_TEXT_FIELDS, _LARGEST_FORM = ("comment", "note", "reason"), 2**20

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-src 'self'; "
    "connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
STUDENT_CONTENT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'; sandbox allow-same-origin"
)
"""The policy for framed student content, in which no script runs.

The frame keeps its origin only so that the page around it can scroll it and receive its key presses.
"""
DOWNLOAD_POLICY = "default-src 'none'; sandbox"
_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The token is in every address.
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: WSGIApplication, token: str, ticket: Ticket) -> WSGIApplication:
    """Wrap the app so that it answers only requests whose path starts with the token.

    The token is not in a cookie, because that would also go to every other port of this machine.
    """

    def guard(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given, slash, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if ticket.is_named_by(given) and _OWN_HOST.fullmatch(environ.get("HTTP_HOST", "")) and ticket.use(environ):
            return with_safe_headers(redirect(f"/{token}/", 303))(environ, start_response)
        if refusal := _refusal(environ, given, token):
            return with_safe_headers(Response(refusal, 403, mimetype="text/plain"))(environ, start_response)
        environ["SCRIPT_NAME"], environ["PATH_INFO"] = f"/{token}", slash + rest
        return app(environ, start_response)

    return guard


def with_safe_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _what_was_typed(environ: WSGIEnvironment) -> str:
    """Return the comments in a refused form as plain text, so that a page from before a restart loses none."""
    request = Request(environ)
    request.max_content_length = _LARGEST_FORM
    with contextlib.suppress(HTTPException):
        texts = [text for name, text in request.form.items() if name.startswith(_TEXT_FIELDS) and text.strip()]
        if texts and request.origin in (None, f"http://{request.host}"):
            return "\nNot saved. What you typed: / 保存されていません。入力した内容：\n\n" + "\n\n".join(texts) + "\n"
    return ""


def _refusal(environ: WSGIEnvironment, given: str, token: str) -> str | None:
    host = environ.get("HTTP_HOST", "")
    if not _OWN_HOST.fullmatch(host):
        return "Open this page as 127.0.0.1 or localhost.\nこのページは 127.0.0.1 か localhost で開いてください。\n"
    if not hmac.compare_digest(given.encode(), token.encode()):
        return (
            "Open the whole address that the grader printed. It is new after each start.\n"
            "grader が表示したアドレスを、省略せずに開いてください。アドレスは起動のたびに変わります。\n"
        ) + _what_was_typed(environ)
    is_from_elsewhere = environ.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site")
    is_a_change = environ["REQUEST_METHOD"] not in ("GET", "HEAD")
    if environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}" or (is_a_change and is_from_elsewhere):
        return "Requests from other sites are refused.\nほかのサイトからのリクエストは受け付けません。\n"
    return None
