"""Running an application under uvicorn, with the limits on a request that uvicorn lacks."""

import asyncio
import socket
import threading
import time
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from dialogue_pipeline.core import InputError

MAX_HEAD = 64 * 1024  # bytes of address and headers; browsers and proxies send a few thousand
REQUEST_SECONDS = 10.0  # from a request's first byte to its last

_ANY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def free_address(host: str, port: int) -> str:
    """The URL that a server there will have. Raises if it cannot listen there."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port} ({error}). Choose another --host or --port.") from None
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(app: FastAPI | str, host: str, port: int, announcement: str, **options: Any) -> None:
    """Serve until stopped, and print the announcement once the port takes connections.

    There is no access log, in which a link's token would stand.
    """
    threading.Thread(target=_announce, args=(host, port, announcement), daemon=True).start()
    uvicorn.run(
        app, host=host, port=port, http=BoundedProtocol, ws="none", access_log=False, log_level="warning", **options
    )


def _announce(host: str, port: int, announcement: str) -> None:
    """With several workers, the port listens when the first has loaded its model. uvicorn has no hook for that."""
    while True:
        try:
            socket.create_connection((_ANY_ADDRESS.get(host, host), port), timeout=1).close()
        except OSError:
            time.sleep(0.02)
        else:
            return print(announcement, flush=True)


class BoundedProtocol(HttpToolsProtocol):
    """Refuses headers that are too long, and closes a connection whose request does not arrive in time."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._head_size, self._in_body = 0, False
        self._timer: asyncio.TimerHandle | None = None
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:  # type: ignore[override]
        """The parser holds a header until its end, so it is fed no more of a head than may still come."""
        while data and not self.transport.is_closing():
            self._start_timer()
            room = len(data) if self._in_body else MAX_HEAD - self._head_size
            if not room:
                return self._refuse("431 Request Header Fields Too Large")
            part, data = data[:room], data[room:]
            self._head_size += 0 if self._in_body else len(part)
            super().data_received(part)

    def on_headers_complete(self) -> None:
        self._head_size, self._in_body = 0, True
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        self._stop_timer()
        if self.cycle.response_complete:  # it was refused before its end, so uvicorn's idle timer will not start
            self._start_timer()
        super().on_message_complete()

    def _start_timer(self) -> None:
        self._timer = self._timer or self.loop.call_later(REQUEST_SECONDS, self._refuse, "408 Request Timeout")

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None

    def _refuse(self, status: str) -> None:
        if not self.transport.is_closing():
            self.transport.write(f"HTTP/1.1 {status}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n".encode())
            self.transport.close()
