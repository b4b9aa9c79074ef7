"""Routers for /v1. They check the key before a byte of the body is read, and limit the body's size."""

import contextlib
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from tempfile import SpooledTemporaryFile
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.params import Header, Path
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.types import Message, Receive

from bayesd.schemas.problems import Problem
from bayesd_api.problems import refusal
from bayesd_api.responses import MAY_TAKE_LONGER

MAX_JSON_BYTES, SMALL_JSON_BYTES = 32 * 2**20, 2 * 2**20
BINARY = {"type": "string", "format": "binary"}


def file_of(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route whose question is answered with a file."""
    content = {
        kind: {"schema": {"type": "object"} if kind.endswith("json") else BINARY} for kind in media_types
    }
    return {200: {"description": "The file.", "content": content}} | MAY_TAKE_LONGER


def api_router(tag: str, *, body_limit: int = MAX_JSON_BYTES) -> APIRouter:
    """A route's function name is its operation id, and so a method's name in generated clients."""

    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()
            needs_thread = not inspect.iscoroutinefunction(self.endpoint)
            options = {
                each.alias
                for each in get_flat_params(self.dependant)
                if not isinstance(each.field_info, Path | Header)
            }

            async def guarded(request: Request) -> Response:
                authorization = request.headers.get("authorization", "")
                key = request.state.key = await request.app.state.authenticator.admit(authorization)
                _check_query(request, options)
                strict = _StrictRequest(request.scope, _limited(request, body_limit))
                threads = request.app.state.threads
                async with contextlib.AsyncExitStack() as stack:
                    if self.body_field:  # read first, so that a slow sender holds no turn
                        await strict.take_body(
                            lambda: stack.enter_async_context(threads.large_bodies.take(key))
                        )
                    if needs_thread:
                        await stack.enter_async_context(threads.database.take(key))
                    return await handle(strict)

            return guarded

    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=GuardedRoute,
        responses={422: {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
    )


def _check_query(request: Request, options: set[str]) -> None:
    """FastAPI would ignore an option that is misspelt, or that only another method of the path takes."""
    if unknown := request.query_params.keys() - options:
        raise RequestValidationError([{"type": "extra_forbidden", "loc": ("query", min(unknown))}])


class _StrictRequest(Request):
    async def take_body(self, await_turn: Callable[[], Awaitable[None]]) -> None:
        """A large body waits on disk for its turn, since once parsed it takes ten times its size."""
        with SpooledTemporaryFile(SMALL_JSON_BYTES) as spooled:
            async for block in self.stream():
                spooled.write(block)
            if spooled.tell() > SMALL_JSON_BYTES:
                await await_turn()
            spooled.seek(0)
            self._body = spooled.read()

    async def json(self) -> Any:
        """Unlike Python's parser, refuses NaN, lone surrogates and endless nesting."""
        try:
            return from_json((await self.body()).removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise refusal(400, "invalid_json", f"The body is not valid JSON: {error}.") from None


def _limited(request: Request, limit: int) -> Receive:
    def check(size: int) -> None:
        if size > limit:
            raise refusal(413, "body_too_large", f"The body is over the limit of {limit // 2**20:,} MB.")

    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(request.headers.get("content-length", 0)))
    return receive
