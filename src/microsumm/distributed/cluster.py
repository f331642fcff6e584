"""Reach the cluster that the user named, and run steps on it."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import dask.config
import numpy as np
from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from distributed.client import FutureCancelledError

from microsumm.distributed.plan import Job, Reduced, Steps, reduce
from microsumm.errors import InputError, MicrosummError, OptionError
from microsumm.progress import report, track
from microsumm.read.sources import files_left_out, input_files

_CONNECT_SECONDS = 10
_LOOPBACK = "127.0.0.1"
# Small files go together, since each share costs a few tasks and a tenth of a second.
_SHARE_BYTES = 8 * 2**20
# Nobody looks at these workers' profiles, and they end too soon to need to give memory back.
_LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**27,
}


def reduce_on_cluster(scheduler: str | Client, source: Any, job: Job) -> Reduced:
    paths = source if isinstance(source, list | tuple) else [source]
    if not isinstance(source, str) and not all(isinstance(path, os.PathLike) for path in paths):
        raise OptionError("A cluster reads files: give a folder, a pattern or a list of Paths.")
    if not (wanted := input_files(paths)):
        raise InputError("None of the files holds posts.")
    if not all(file.is_file() for file in wanted):
        raise OptionError("A cluster reads files. It cannot read standard input or a pipe.")
    with connected(scheduler) as steps:
        return reduce(steps, _shares(wanted), job, files_left_out(paths, wanted))


def _shares(files: list[Path]) -> list[list[Path]]:
    """Runs of neighbouring files."""
    sizes = np.array([file.stat().st_size for file in files])
    runs = (np.cumsum(sizes) - sizes) // _SHARE_BYTES
    grouped = groupby(zip(runs, files, strict=True), key=lambda pair: pair[0])
    return [[file.absolute() for _, file in run] for _, run in grouped]


class DaskSteps(Steps):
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
def connected(scheduler: str | Client) -> Iterator[DaskSteps]:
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
            yield DaskSteps(client)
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
    with dask.config.set(_LOCAL_SETTINGS):
        cluster = LocalCluster(
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            n_workers=os.cpu_count(),
            threads_per_worker=1,
            # There is a worker to each core already.
            env={"POLARS_MAX_THREADS": "1"},
            # Dask would otherwise spill posts to disk, where a crash would leave them.
            memory_limit=0,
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
