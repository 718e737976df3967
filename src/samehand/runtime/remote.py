"""Sending units of work to an existing Dask cluster. Its workers need share no folder with this machine."""

from __future__ import annotations

import atexit
import logging
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from samehand.core.arrays import Array, unpack
from samehand.core.errors import SamehandError
from samehand.core.version import __version__
from samehand.runtime.run import Run, checkpoint_name, write_checkpoint

CONNECT_SECONDS = 5  # a scheduler answers at once or not at all, and Dask's default is half a minute
CHECKPOINTS = "workers"  # inside the run's workdir

_clients: dict[str, Any] = {}
_connecting = threading.Lock()


@dataclass(frozen=True, eq=False)
class Opaque:
    """Dask searches tuples and lists for tasks of its own, but leaves this closed."""

    content: Any


@dataclass(frozen=True)
class WorkerRun(Run):
    """Its checkpoints come with the task, and new ones go back with the outcome."""

    earlier: dict[str, dict[str, Array]] = field(default_factory=dict)
    new: dict[str, dict[str, Array]] = field(default_factory=dict)

    def recall(self, key: object) -> dict[str, Array] | None:
        return self.earlier.get(checkpoint_name(key))

    def remember(self, key: object, arrays: dict[str, Array]) -> None:
        self.new[checkpoint_name(key)] = arrays


@dataclass(frozen=True, eq=False)
class Broadcast:
    """What all the tasks of one map need. It reaches each worker once."""

    task: Callable[[Any, Run], Any]
    shared: tuple  # the first parts of the items, where those are the same object in all
    seed: int
    controls: Sequence[str] | None
    reference: tuple[str, ...]
    files: dict[str, tuple[Path, dict[Path, bytes]]]  # for each of the Run's paths, all that is under it
    checkpoints: dict[str, dict[str, Array]]


def connect(address: str) -> Any:
    """A client of the scheduler, made once for each address."""
    try:
        from distributed import Client
    except ImportError:
        raise SamehandError("--scheduler needs Dask: pip install 'samehand[dask]'.") from None
    with _connecting:
        if address not in _clients or _clients[address].status != "running":
            try:
                client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, RuntimeError):
                raise SamehandError(
                    f"No Dask scheduler answers at '{address}'. Give the address that 'dask scheduler' "
                    "prints, such as tcp://HOST:8786, or leave --scheduler out."
                ) from None
            atexit.register(client.close)
            _check_workers(client, address)
            _clients[address] = client
        return _clients[address]


def _check_workers(client: Any, address: str) -> None:
    versions = client.run(resolve_name, "samehand.core.version:__version__", on_error="return")
    if not versions:
        logging.getLogger("samehand").warning(
            f"The scheduler has no workers yet, so this run will wait. Start some: dask worker {address}"
        )
    for worker, version in versions.items():
        if version != __version__ and not isinstance(version, OSError):  # a worker may just have gone
            has = f"samehand {version}" if isinstance(version, str) else "no samehand"
            raise SamehandError(f"The Dask worker {worker} has {has}. Install samehand {__version__} there.")


def send(
    task: Callable[[Any, Run], Any], items: Sequence[Any], run: Run, advance: Callable[[], None]
) -> list:
    from distributed import KilledWorker, as_completed

    assert run.scheduler is not None
    client, broadcast = connect(run.scheduler), _pack(task, items, run)
    outcomes: list = [None] * len(items)
    futures: dict[Any, int] = {}
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As a task, not scattered data: the scheduler can then send it again when a worker dies.
            opened = client.submit(_open, Opaque(broadcast), pure=False)
            arguments = [
                Opaque(item[len(broadcast.shared) :] if broadcast.shared else item) for item in items
            ]
            submitted = client.map(_work, arguments, [opened] * len(items), pure=False)
        futures = {future: place for place, future in enumerate(submitted)}
        del submitted
        for future in as_completed(futures, loop=client.loop):
            outcomes[futures.pop(future)], checkpoints = future.result().content
            if run.workdir is not None:
                for name, arrays in checkpoints.items():
                    write_checkpoint(run.workdir / CHECKPOINTS / name, arrays)
            run.stop_if_cancelled()
            advance()
    except KilledWorker:
        raise SamehandError(
            "Several Dask workers died on the same task, most likely for lack of memory. "
            "Start them with a higher --memory-limit, and run the same command again."
        ) from None
    except (CancelledError, ConnectionError) as error:
        raise SamehandError(
            f"The Dask scheduler at {run.scheduler} was lost, or cancelled the work. "
            "Start it again, and run the same command."
        ) from error
    finally:
        for future in futures:
            future.release()
    return outcomes


def _pack(task: Callable[[Any, Run], Any], items: Sequence[Any], run: Run) -> Broadcast:
    first = items[0]
    is_shared = type(first) is tuple and all(type(item) is tuple and item[0] is first[0] for item in items)
    paths = {name: path for name in ("model", "controls") if isinstance(path := getattr(run, name), Path)}
    kept = sorted((run.workdir / CHECKPOINTS).glob("*.npz")) if run.workdir else []
    return Broadcast(
        task,
        first[:1] if is_shared else (),
        run.seed,
        None if isinstance(run.controls, Path) else run.controls,
        run.reference,
        {name: (path, _files_under(path)) for name, path in paths.items()},
        {path.name: unpack(path) for path in kept},
    )


def _files_under(path: Path) -> dict[Path, bytes]:
    if not path.exists():
        raise SamehandError(f"{path} does not exist. Check the path.")
    found = filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]
    return {file.relative_to(path): file.read_bytes() for file in found}


def _open(argument: Opaque) -> Broadcast:
    return argument.content


def _work(argument: Opaque, broadcast: Broadcast) -> Opaque:
    threadpool_limits(1)  # for good, since the worker's other threads are running tasks too
    run = WorkerRun(
        seed=broadcast.seed,
        jobs=1,
        controls=broadcast.controls,
        reference=broadcast.reference,
        earlier=broadcast.checkpoints,
    )
    item = broadcast.shared + argument.content if broadcast.shared else argument.content
    with TemporaryDirectory(prefix="samehand-") as folder:
        places: dict[str, Any] = {}
        for name, (path, files) in broadcast.files.items():
            places[name] = Path(folder, name, path.name)
            for inside, content in files.items():
                (places[name] / inside).parent.mkdir(parents=True, exist_ok=True)
                (places[name] / inside).write_bytes(content)
        try:
            return Opaque((broadcast.task(item, replace(run, **places)), run.new))
        except SamehandError as error:
            message = str(error)
            for name, place in places.items():
                message = message.replace(str(place), str(broadcast.files[name][0]))
            raise SamehandError(message) from None
