"""What the three web applications share: who may call them, how much they may send, and their pages."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, FastAPI, Header, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, StringConstraints
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import dialogue_pipeline
from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.store import NotStored

MAX_BODY = 256 * 1024
MAX_MESSAGE = 2000
LOOPBACK = "127.0.0.1", "localhost", "::1"

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MESSAGE)]
Name = Annotated[str, StringConstraints(max_length=200)]

_STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where .js is often text/plain, and browsers then refuse the script.
_CONTENT_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def new_app(allowed: Sequence[str]) -> FastAPI:
    """`allowed` adds host names, or origins such as https://example.org, to the loopback ones."""
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(title="dialogue-pipeline", version=dialogue_pipeline.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(_Gate, hosts={*LOOPBACK, *map(_host, allowed)}, origins={_host(name) for name in allowed})
    for file in (*_STATIC.glob("*.js"), *_STATIC.glob("*.css")):
        add_page(app, f"/static/{file.name}", file.name)
    app.add_exception_handler(InputError, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app


def add_page(app: FastAPI, route: str, file: str, token: str | None = None) -> None:
    @app.get(route, include_in_schema=False, dependencies=[needs(token)] if token else [])
    async def page() -> FileResponse:
        return FileResponse(_STATIC / file, media_type=_CONTENT_TYPES[Path(file).suffix])


def needs(expected: str) -> Any:
    """A dependency that takes the token from the link, or from an X-Token header."""

    async def check(token: str = "", x_token: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest((token or x_token).encode(errors="replace"), expected.encode()):
            raise HTTPException(403, "Open the link that the server printed: it carries the token.")

    return Depends(check)


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    """Says what is wrong without echoing the request, which may not even be valid text."""
    message = str(error)
    if isinstance(error, RequestValidationError):
        message = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
    return JSONResponse(
        {"detail": message[:500].encode(errors="replace").decode()}, 409 if isinstance(error, NotStored) else 422
    )


def _host(address: str) -> str | None:
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname
    except ValueError:
        return None


class _Gate:
    """Turns away other sites' pages, names that were pointed at this machine, and bodies that are too large."""

    def __init__(self, app: ASGIApp, hosts: set[str | None], origins: set[str | None]) -> None:
        self._app, self._hosts, self._origins = app, hosts - {None}, origins - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, extra, size = Headers(scope=scope), list(_HEADERS), 0
        host, origin = headers.get("host", ""), headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2] != host

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, f"The body is over {MAX_BODY} bytes.")
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *extra]
            await send(message)

        answer: ASGIApp = self._app
        if _host(host) not in self._hosts and scope["path"] != "/health":  # a load balancer probes by address
            answer = JSONResponse({"detail": "Unknown Host. Start the server with --allow NAME to add one."}, 400)
        elif foreign and _host(origin or "") not in self._origins:
            answer = JSONResponse({"detail": "Unknown Origin. Start the server with --allow NAME to add one."}, 403)
        elif foreign and origin:
            extra += [
                (b"access-control-allow-origin", origin.encode("latin-1")),
                (b"access-control-allow-headers", b"content-type"),
            ]
            answer = JSONResponse({}) if scope["method"] == "OPTIONS" else answer
        await answer(scope, limited, marked)
