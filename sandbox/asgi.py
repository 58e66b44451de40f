"""The ASGI application: HTTP, the WebSocket stream, and the threads that live as long as they do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application
from django.urls import get_resolver
from django.utils.module_loading import import_string

from sandbox.handler import OneTripHandler
from sandbox.home import use_settings
from sandbox.tuning import tune_interpreter, use_one_heap
lazy from sandbox.background import background  # these need the models, and so a Django that is set up
lazy from sandbox.store import hints

use_one_heap()
use_settings()
django = OneTripHandler(get_asgi_application())


async def lifespan(
    _scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]
) -> None:
    await receive()
    hints.server_loop = asyncio.get_running_loop()
    threads = ExitStack()
    await asyncio.to_thread(threads.enter_context, background())
    get_resolver().resolve("/healthz")  # imports the views, which the first request would otherwise wait for
    tune_interpreter()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await asyncio.to_thread(threads.close)
    await send({"type": "lifespan.shutdown.complete"})


# Named as the URLconf names its views: `api` imports this package, and not the other way round.
gate, websocket = import_string("api.gate.Gate"), import_string("api.stream.routes")
http = import_string("api.kube.app.KubernetesApi")(django)
observed = import_string("api.observer.Observer")
application = ProtocolTypeRouter(
    {"http": observed(gate(http)), "websocket": observed(gate(websocket)), "lifespan": lifespan}
)
