"""The server's routes."""

import asyncio
import json
import mimetypes
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ponder.core import workers
from ponder.core.errors import InputError
from ponder.view import page
from ponder.web.guard import guarded
from ponder.web.jobs import Jobs
from ponder.web.offers import Offers

if TYPE_CHECKING:
    from ponder.web.desk import Desk

MOST_UPLOAD_BYTES = 8 * 2**20
MOST_REQUEST_BYTES = MOST_UPLOAD_BYTES * 4 // 3 + 2**20  # a file comes as Base64


def app_for(offers: Offers) -> ASGIApp:
    for suffix, kind in (".js", "text/javascript"), (".css", "text/css"):
        mimetypes.add_type(kind, suffix)  # Windows's registry may say text/plain, which a browser refuses
    # The worlds are imported while the browser is still loading the page.
    jobs, catalog = Jobs(), workers.start(offers.describe)

    @cache
    def desk() -> "Desk":
        """Made at the first need, so that the first page does not wait for its imports."""
        from ponder.web.desk import Desk

        return Desk(offers)

    async def index(request: Request) -> Response:
        return HTMLResponse(page.read("index.html"))

    async def worlds(request: Request) -> Response:
        return JSONResponse(await asyncio.wrap_future(catalog) | {"mostBytes": MOST_UPLOAD_BYTES})

    async def work(request: Request) -> Response:
        order = await _order(request)
        events = jobs.run(str(order.get("job")), partial(desk().handle, order))
        return StreamingResponse(events, media_type="application/x-ndjson")

    async def cancel(request: Request) -> Response:
        jobs.cancel(str((await _order(request)).get("job")))
        return Response(status_code=204)

    async def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    routes = [
        Route("/", index),
        Route("/api/worlds", worlds),
        Route("/api/work", work, methods=["POST"]),
        Route("/api/cancel", cancel, methods=["POST"]),
        Mount("/page", StaticFiles(packages=[("ponder.view", "page")])),
    ]
    return guarded(Starlette(routes=routes, exception_handlers={InputError: refuse}))


async def _order(request: Request) -> dict[str, Any]:
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > MOST_REQUEST_BYTES:
            raise InputError(f"A file may have {MOST_UPLOAD_BYTES // 2**20} MB at most.")
    try:
        order = json.loads(body)
    except (ValueError, RecursionError):
        order = None
    if not isinstance(order, dict) or request.headers.get("content-type") != "application/json":
        raise InputError("A request must be one JSON object.")
    return order
