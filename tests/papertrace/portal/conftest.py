from contextlib import contextmanager
from queue import Queue
from threading import Thread

import pytest
import uvicorn

from papertrace.cli import main


@contextmanager
def serving(*flags):
    """`papertrace serve` on a free port. A thread saves loading torch in another process."""
    started, run = Queue(), uvicorn.Server.run

    def announce_and_run(server, sockets):
        started.put((server, sockets[0].getsockname()))
        run(server, sockets)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uvicorn.Server, "run", announce_and_run)
        thread = Thread(target=main, args=[["serve", "--port", "0", *map(str, flags)]], daemon=True)
        thread.start()
        server, (host, port) = started.get(timeout=120)
    yield f"http://{host}:{port}"
    server.should_exit = True
    thread.join()


@pytest.fixture(scope="module")
def portal():
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def recommender_run(tmp_path_factory, tiny_encoder, sample):
    runs = tmp_path_factory.mktemp("portal")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPERTRACE_CACHE", str(runs / "cache"))
        main([
            "train", "--solution=tgn_trec", f"--runs={runs}", f"--graph={sample.parent / 'graph'}",
            f"--encoder={tiny_encoder}", "--max-length=32", "--width=16", "--epochs=1",
            "--valid-from=2021-06", "--test-from=2022-10",
        ])  # fmt: skip
    return runs / "tgn_trec"


@pytest.fixture(scope="module")
def recommending_portal(recommender_run):
    with serving("--run", recommender_run) as url:
        yield url
