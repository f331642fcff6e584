"""Reach the cluster that the user named, and run steps on it."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from distributed.client import FutureCancelledError

from microsumm.errors import MicrosummError, OptionError
from microsumm.progress import report, track

_CONNECT_SECONDS = 10
_LOOPBACK = "127.0.0.1"


class Steps:
    def __init__(self, client: Client) -> None:
        self._client = client

    def map(self, step: Callable[..., Any], *inputs: Sequence[Any], **common: Any) -> list[Future]:
        # Dask would answer a "pure" step from an earlier run, though the files have changed since.
        return self._client.map(step, *inputs, pure=False, **common)

    def wait(self, futures: list[Future], label: str) -> list[Any]:
        for future in track(as_completed(futures, loop=self._client.loop), label, len(futures)):
            if future.status != "finished":
                future.result()
        return self._client.gather(futures)


@contextmanager
def connected(scheduler: str | Client) -> Iterator[Steps]:
    """A client that was passed in stays open; one that is made here is closed."""
    with ExitStack() as stack:
        if isinstance(scheduler, Client):
            client = scheduler
        elif scheduler == "local":
            cluster = stack.enter_context(local_cluster())
            client = stack.enter_context(Client(cluster, set_as_default=False))
        else:
            client = stack.enter_context(_connect(scheduler))
        try:
            yield Steps(client)
        except KilledWorker as error:
            raise MicrosummError(
                "Workers keep dying on the same part of the input, most likely for lack of "
                "memory. Use smaller files or larger workers."
            ) from error
        except FutureCancelledError as error:
            raise MicrosummError(
                "The cluster dropped the work. Is its scheduler still up, and does every machine "
                "have the same microsumm, and the package of any method that you added?"
            ) from error


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """Workers that start meanwhile keep ignoring Ctrl-C; this process closes them in order."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
            )
        yield


@_ignoring_interrupts()
def local_cluster() -> LocalCluster:
    report("Starting workers")
    cluster = LocalCluster(
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        n_workers=os.cpu_count(),
        threads_per_worker=1,
        # There is a worker to each core already.
        env={"POLARS_MAX_THREADS": "1"},
        silence_logs=logging.CRITICAL,
    )
    report("Starting workers", 1, 1)
    return cluster


def _connect(address: object) -> Client:
    if not isinstance(address, str) or not address:
        raise OptionError(f"scheduler is a Dask client, an address or 'local', not {address!r}.")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(
            f"No Dask scheduler answers at {address}. Write it like tcp://HOST:8786, or use local."
        ) from error
