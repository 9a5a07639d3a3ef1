"""`papertrace serve`: tracing and recommendation in a browser."""

import socket
from ipaddress import ip_address
from pathlib import Path

from common.console import note
from common.errors import UserError
from common.runs import open_run


def serve(
    *,
    run: str | None = None,
    tracer: str | None = None,
    grobid: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
) -> None:
    """Serve the portal and its JSON API.

    Args:
        run: A trained recommender, for the Recommend tab.
        tracer: A source-tracing run of your own, in place of the shipped model.
        grobid: The address of a GROBID server for PDFs, such as http://localhost:8070.
        host: The address to listen on. The portal has no login, so the default admits only this computer.
        port: The port to listen on. With 0, any free one.
    """
    if not 0 <= port < 2**16:
        raise UserError("--port must be from 0 to 65535")
    import uvicorn

    from common.training import KIND
    from papertrace.portal.app import create_app
    from papertrace.recommendation import load_recommender
    from papertrace.sources.tracer import Tracer

    if run and not tracer and open_run(Path(run)).kind == KIND:  # as `trace --run` takes it
        run, tracer = None, run
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        is_private = ip_address(address).is_loopback
        if not is_private:
            note("warning: anyone who can reach this address can use the portal")
        hosts = ["localhost", name, host] if is_private else ["*"]
        app = create_app(Tracer(tracer, grobid=grobid), load_recommender(run) if run else None, hosts)
        note(f"serving on http://{name}:{port}; Ctrl-C stops it")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def listen(host: str, port: int) -> socket.socket:
    """Bound here, so that a taken port is a plain error before any model loads."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise UserError(f"cannot listen on {host}:{port} ({error}); pass another --host or --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each reply waits 40 ms for an ACK
    return listener
