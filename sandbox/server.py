"""Serves the ASGI application with uvicorn, for both `kubesandbox serve` and `manage.py runserver`."""

import errno
import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing, nullcontext

import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from sandbox.home import DEFAULT_PORT, address_file, data_dir, last_address
lazy from sandbox.background import wind_down  # needs the models, and so a Django that is set up
lazy from sandbox.monitoring import metrics
lazy from sandbox.room import own_names

PORTS_TO_TRY = 50
LARGEST_STREAM_MESSAGE = 2**20


class CannotServe(Exception):
    pass


class AlreadyServing(CannotServe):
    pass


def listen(host: str, port: int | None) -> socket.socket:
    """Listen on `port`, or with none on the first free one from the default up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TO_TRY) if port is None else [port]
    for candidate in ports:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            # Windows answers "access denied" for the ports that Hyper-V has set aside.
            if error.errno == errno.EADDRINUSE or (port is None and error.errno == errno.EACCES):
                continue
            raise CannotServe(f"Cannot listen on {host}, port {candidate}: {error.strerror}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    taken = f"Ports {ports[0]} to {ports[-1]} are" if port is None else f"Port {port} is"
    raise CannotServe(f"{taken} in use. Stop what is using it, or choose another port.")


def serve(listener: socket.socket, on_ready: Callable[[str], None], *, room: bool = False) -> None:
    """Migrate, call `on_ready` with the address once requests are answered, and serve until stopped."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    host = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(host)
    address = f"http://{host}:{port}"
    if room:
        settings.ALLOWED_HOSTS += (names := own_names())
        settings.ROOM_ADDRESS = f"http://{names[0]}:{port}"

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                address_file().write_text(address)
                on_ready(address)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            wind_down()  # first, since uvicorn waits for open requests before it ends the lifespan
            await super().shutdown(sockets)

    config = uvicorn.Config(
        "sandbox.asgi:application",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=LARGEST_STREAM_MESSAGE,
        timeout_graceful_shutdown=1,
    )
    with nullcontext() if settings.REDIS_URL else closing(_claim_data_folder()):
        _migrate()
        metrics.serve(with_totals=True)
        Server(config).run([listener])


def _migrate() -> None:
    """Web processes that start together on PostgreSQL take turns."""
    shared = connection.vendor == "postgresql"
    with closing(connection) if shared else nullcontext(), connection.cursor() as cursor:
        if shared:
            cursor.execute("SELECT pg_advisory_lock(hashtext('kubesandbox migrations'))")
        call_command("migrate", verbosity=0, skip_checks=True)
        if shared:
            cursor.execute("SELECT pg_advisory_unlock_all()")


def _claim_data_folder() -> sqlite3.Connection:
    """Without Redis, two servers on one folder would not hear of each other's changes.

    The lock is SQLite's, which works on every system and ends with the process that holds it.
    """
    lock = sqlite3.connect(data_dir() / "server.lock", timeout=0)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        lock.close()
        raise AlreadyServing(
            f"kubesandbox is already serving this data folder, at {last_address()}/. "
            "Open that, or give this server another folder."
        ) from None
    return lock
