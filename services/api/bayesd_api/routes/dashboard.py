"""The dashboard's files. They need no key: the page asks for one, and uses only the public API."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, Response

from bayesd.platform.refusals import NotFoundError

router = APIRouter(include_in_schema=False)

_HOME = Path(__file__).parents[1] / "dashboard"
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {each.relative_to(_HOME).as_posix(): each for each in _HOME.rglob("*") if each.is_file()}
(_IMPORT_MAP,) = re.findall(rb'<script type="importmap">(.*)</script>', _FILES["index.html"].read_bytes())
# An import map can only be inline, so its digest is allowed.
# Trusted types with no policy make the browser refuse any string as HTML or script.
_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    f"script-src 'self' 'sha256-{base64.b64encode(hashlib.sha256(_IMPORT_MAP).digest()).decode()}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)

IfNoneMatch = Annotated[str | None, Header()]


@router.get("/")
def get_dashboard(if_none_match: IfNoneMatch = None) -> Response:
    return get_dashboard_file("index.html", if_none_match)


@router.get("/dashboard/{name:path}")
def get_dashboard_file(name: str, if_none_match: IfNoneMatch = None) -> Response:
    if not (file := _FILES.get(name)):
        raise NotFoundError("not_found", "The dashboard has no such file.")
    content = file.read_bytes()
    tag = f'"{hashlib.sha256(content).hexdigest()[:16]}"'
    # The browser asks each time, so that an upgrade never leaves it with a mix of old and new modules.
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Content-Security-Policy": _POLICY}
    if if_none_match == tag:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES.get(file.suffix, "text/plain"))
