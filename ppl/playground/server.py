"""The playground's HTTP side: who may ask, how much, and for how long."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import astuple
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ppl import limits
from ppl.diagnostics import Diagnostic, Error
from ppl.i18n import LANGUAGES, _, current_language, language
from ppl.playground import documents, replies
from ppl.questions.registry import question_names
from ppl.render.pages import environment
from ppl.sandbox import Sandbox

LOOPBACK = "127.0.0.1"

_WORK = {"answers": replies.answers, "picture": replies.picture, "solution": replies.solution}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
}


class _Playground:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.language = current_language()
        self.sandbox = Sandbox(limits.REQUEST_SECONDS, limits.REQUEST_MEMORY)
        self.opened: list[documents.EditorText] = []
        self.access = documents.Access()
        if file:
            document, self.access = documents.open_file(file)
            self.opened = [document]

    def _language(self, request: Request) -> str:
        code = request.query_params.get("lang", "")
        return code if code in LANGUAGES else self.language

    def page(self, request: Request) -> Response:
        with language(self._language(request)):
            notice = ""
            if self.file:
                try:  # a reload shows what another editor has saved since
                    document, self.access = self.sandbox.run(documents.open_file, self.file)
                    self.opened = [document]
                except Error as error:
                    notice = f"{self.file.name}: {error.diagnostics[0].message}"
            template = environment("ppl.playground").get_template("playground.html")
            return HTMLResponse(
                template.render(
                    opened=list(map(astuple, self.opened)),
                    examples=list(map(astuple, documents.examples())),
                    notice=notice,
                    questions=question_names(),
                )
            )

    async def work(self, request: Request) -> Response:
        with language(self._language(request)):
            try:
                function, ask = _WORK[request.path_params["name"]], await _read(request)
            except (KeyError, ValueError, TypeError, RecursionError, ClientDisconnect):
                return _refusal(400, "bad-request", _("the playground does not understand this request"))
            if ask is None:
                message = _("this model is larger than the playground's limit of {size} MB")
                return _refusal(413, "too-large", message.format(size=limits.REQUEST_BYTES // limits.MIB))
            try:
                reply = await run_in_threadpool(self.sandbox.run, function, ask, self.access)
            except Error as error:
                reply = replies.reply_of(error.diagnostics)
            return JSONResponse(reply)

    @asynccontextmanager
    async def lifespan(self, _app: Starlette) -> AsyncIterator[None]:
        with self.sandbox:
            yield


async def _read(request: Request) -> replies.PageState | None:
    """None if the body is too large."""
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limits.REQUEST_BYTES:
            return None
    fields = json.loads(body)
    ask = replies.PageState(
        fields["text"], dict(fields.get("evidence", ())), fields.get("target"), fields.get("label")
    )
    # Raises unless all are text. Half of an emoji is not.
    "".join([ask.text, *ask.evidence, *ask.evidence.values(), ask.target or "", ask.label or ""]).encode()
    return ask


def _refusal(status: int, code: str, message: str) -> Response:
    return JSONResponse(replies.reply_of([Diagnostic(code, message)]), status)


async def _same_origin(request: Request, proceed: RequestResponseEndpoint) -> Response:
    own = f"http://{request.headers['host']}"
    if request.headers.get("origin", own) != own:
        return PlainTextResponse("Invalid origin header", 403)
    response = await proceed(request)
    response.headers.update(_HEADERS)
    return response


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if path.endswith(".js"):
            # Many a Windows registry calls it text/plain, and browsers won't run such a module.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def application(file: Path | None = None) -> Starlette:
    """Raises at once if `file` can't be opened."""
    playground = _Playground(file and file.absolute())
    return Starlette(
        routes=[
            Route("/", playground.page),
            Route("/api/{name}", playground.work, methods=["POST"]),
            Mount("/static", _Assets(packages=[("ppl.playground", "static")])),
        ],
        middleware=[
            # Another site can point its own name at this computer, but can't make the browser hide that name.
            Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"], www_redirect=False),
            Middleware(BaseHTTPMiddleware, dispatch=_same_origin),
        ],
        lifespan=playground.lifespan,
    )
