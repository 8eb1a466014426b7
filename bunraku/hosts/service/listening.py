"""Listen on loopback until the session ends."""

import os
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import trio
from attrs import evolve, field, frozen
from hypercorn.config import Config
from hypercorn.trio import serve

from bunraku.errors import BadInput
from bunraku.hosts.live.house import House
from bunraku.hosts.options import Options
from bunraku.hosts.reports import Ready
from bunraku.hosts.service.app import application
from bunraku.hosts.service.exchange import LARGEST_MESSAGE
from bunraku.hosts.service.files import Files, Libraries, libraries_at
from bunraku.hosts.service.guard import Guard, checked_origin, kept_token

_PARTING_S = 1.0


@frozen
class Venue:
    """Whatever can be wrong with these is found before a session is begun."""

    bound: socket.socket
    token: str = field(repr=False)
    origins: tuple[str, ...]
    hosts: tuple[str, ...]
    libraries: Libraries


def booked(options: Options) -> Venue:
    origins = tuple(map(checked_origin, options.allow_origin))
    hosts = tuple(host.strip().lower() for host in options.allow_host)
    libraries = libraries_at(options.web_libraries)
    try:
        bound = socket.create_server(("127.0.0.1", options.port))
    except OSError as error:
        raise BadInput(
            f"cannot listen on port {options.port}: {os.strerror(error.errno or 0).lower()}; "
            "stop the other `bunraku serve`, or give another --port"
        ) from None
    return Venue(bound, kept_token(options.home_folder / "token"), origins, hosts, libraries)


async def serve_http(house: House, venue: Venue, started: Callable[[Ready], None]) -> None:
    port = venue.bound.getsockname()[1]
    address, query = f"127.0.0.1:{port}", f"?token={venue.token}"
    files = Files(house, venue.libraries, f"/files/{venue.token}")

    def announce(ready: Ready) -> Ready:
        path = files.model_url()
        return evolve(
            ready,
            model=evolve(ready.model, url=path and f"http://{address}{path}"),
            url=f"http://{address}/{query}",
            overlay_url=f"http://{address}/overlay{query}",
            socket=f"ws://{address}/socket{query}",
        )

    house.broadcast.announce = announce
    app = application(house, files, venue.origins)
    # Hypercorn and Starlette each have their own types for one protocol.
    guarded: Any = Guard(app, venue.token, port, venue.origins, venue.hosts)
    config = Config()
    config.bind, config.loglevel = [f"fd://{venue.bound.detach()}"], "ERROR"
    config.graceful_timeout, config.include_server_header = _PARTING_S, False
    # Above ours, so that a message that is somewhat too large gets an `error` and not a hang-up.
    config.websocket_max_message_size = 4 * LARGEST_MESSAGE
    async with trio.open_nursery() as nursery:
        await nursery.start(partial(serve, guarded, config, shutdown_trigger=house.ended.wait))
        started(house.broadcast.ready())
