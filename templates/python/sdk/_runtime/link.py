"""The connection to the plugin's gate: one JSON message on each line, over loopback."""

from __future__ import annotations

import asyncio
import itertools
import json
from collections.abc import Mapping
from typing import TypedDict, cast


class Answer(TypedDict, total=False):
    error: str
    # The URNs that a resource is to depend on, one on each line.
    edge: str
    # Today's cluster would wrongly refuse the resource in this preview.
    misjudged: bool
    retry: bool


_GONE = "the plugin pulumi-resource-crd2sdk has ended"


class Link(asyncio.Protocol):
    """It is a protocol and has no task, so nothing is pending when the program ends."""

    def __init__(self) -> None:
        self._transport: asyncio.WriteTransport | None = None
        self._unsent: list[bytes] = []
        self._unread = b""
        self._waiting: dict[int, asyncio.Future[Answer]] = {}
        self._ids = itertools.count(1)
        self._ended: Answer | None = None

    async def open(self, port: int, secret: str) -> None:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_connection(lambda: self, "127.0.0.1", port)
        self._transport.writelines([f"{secret}\n".encode(), *self._unsent])

    def tell(self, message: Mapping[str, object]) -> None:
        line = json.dumps(message).encode() + b"\n"
        if not self._transport:
            self._unsent.append(line)
        elif not self._ended:
            self._transport.write(line)

    async def ask(self, message: Mapping[str, object]) -> Answer:
        if self._ended:
            return self._ended
        id_ = next(self._ids)
        self._waiting[id_] = asyncio.get_running_loop().create_future()
        self.tell({**message, "id": id_})
        try:
            return await self._waiting[id_]
        finally:
            del self._waiting[id_]

    def data_received(self, data: bytes) -> None:
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            answer = json.loads(line)
            self._resolve(answer["id"], cast(Answer, answer))

    def connection_lost(self, exc: Exception | None) -> None:
        self.end(_GONE)

    def end(self, cause: str) -> None:
        self._ended = {"error": cause}
        for id_ in self._waiting:
            self._resolve(id_, self._ended)

    def _resolve(self, id_: int, answer: Answer) -> None:
        waiting = self._waiting.get(id_)
        if waiting and not waiting.done():
            waiting.set_result(answer)
