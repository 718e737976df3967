"""Writing a folder of results: all files or none, and never over someone else's."""

import hashlib
import json
import os
import shutil
import signal
import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from samehand.core.errors import SamehandError

MANIFEST = ".samehand.json"  # the hashes of what samehand wrote here
MANIFEST_VERSION = 1
WORKDIR = ".samehand-work"
_STAGING = ".samehand-"  # starts the name of a folder in which files wait until they are whole


def check_writable(folder: Path, names: Iterable[str]) -> None:
    """Raise now what `write_folder` would raise after the long work."""
    ours = _manifest(folder)
    for name in names:
        path = folder / name
        nearest = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise SamehandError(f"{nearest} is not a folder that can be written to. Choose another place.")
        if os.path.lexists(path) and not _is_ours(path, ours.get(name, ())):
            why = "has changed since samehand wrote it" if name in ours else "was not written by samehand"
            raise SamehandError(
                f"{path} {why}, so it will not be replaced. Move it, or choose another folder."
            )


def write_folder(folder: Path, files: Mapping[str, bytes], *, keep_others: bool = False) -> None:
    """Write files by relative name. What samehand wrote here before goes, unless `keep_others`."""
    check_writable(folder, files)
    before = _manifest(folder)
    written = {name: [hashlib.sha256(data).hexdigest()] for name, data in files.items()}
    # Until every file is in place either version is ours, so that even a power cut blocks no later run.
    during = before | {name: before.get(name, []) + hashes for name, hashes in written.items()}
    after = before | written if keep_others else written
    stale = [name for name in before.keys() - after.keys() if _is_ours(folder / name, before[name])]
    steps = [
        (MANIFEST, _format_manifest(during)),
        *files.items(),
        *((name, None) for name in stale),
        (MANIFEST, _format_manifest(after)),
    ]
    _sweep(folder, _staging_of(MANIFEST))
    with replacing(folder, [name for name, _ in steps]) as places:
        for place, (_, data) in zip(places, steps, strict=True):
            if data is not None:
                place.write_bytes(data)


def write_file(path: Path, data: bytes) -> None:
    """Write one file, whole or not at all. The caller has checked that it may be replaced."""
    _sweep(path.parent, _staging_of(path.name))
    with replacing(path.parent, [path.name]) as [place]:
        place.write_bytes(data)


@contextmanager
def replacing(folder: Path, names: Sequence[str]) -> Iterator[list[Path]]:
    """Yield a place to write each file to. If the block ends well they replace the old ones, all or none.

    A file for which nothing was written is removed.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_staging_of(names[0]), dir=folder) as staging:
            yield (places := [Path(staging, str(number)) for number in range(len(names))])
            _commit([(place, folder / name) for place, name in zip(places, names, strict=True)])
    except OSError as error:
        raise SamehandError(
            f"Could not write {folder / names[0] if len(names) == 1 else f'to {folder}'}: {error.strerror}. "
            "Any earlier result there is unchanged. Make room, or choose another place."
        ) from None


def _staging_of(name: str) -> str:
    """Each file has its own, so that a sweep spares a write of another file that is under way."""
    return f"{_STAGING}{zlib.crc32(os.fsencode(name)):08x}-"


def _sweep(folder: Path, prefix: str) -> None:
    """Remove what a killed run left half written, since it may hold the texts."""
    with suppress(OSError):  # the write will name the cause
        for staging in folder.glob(f"{prefix}*"):
            shutil.rmtree(staging)


def _commit(moves: Sequence[tuple[Path, Path]]) -> None:
    """Windows refuses to replace a file that is open in a spreadsheet, so each move can be taken back."""
    for new, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and len(moves) > 1:
            shutil.copy2(target, new.with_suffix(".old"))
    with _uninterrupted():
        for done, (new, target) in enumerate(moves):
            try:
                _move(new, target)
            except OSError as error:
                for placed, changed in reversed(moves[:done]):
                    _move(placed.with_suffix(".old"), changed)
                raise SamehandError(
                    f"Could not replace {target}: {error.strerror}. If another program has it open, close it "
                    "and run again. Any earlier result there is unchanged."
                ) from None


def _move(source: Path, target: Path) -> None:
    if source.exists():
        source.replace(target)
    else:
        target.unlink(missing_ok=True)


def discard_work(folder: Path) -> None:
    """Remove the finished stages that were kept in case of an interruption."""
    shutil.rmtree(folder / WORKDIR, ignore_errors=True)


def _is_ours(path: Path, hashes: Iterable[str]) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in hashes


def _manifest(folder: Path) -> dict[str, list[str]]:
    path = folder / MANIFEST
    if not path.is_file():
        return {}
    try:
        files = json.loads(path.read_bytes())["files"]
        inside = folder.resolve()
        return {name: list(files[name]) for name in files if inside in (folder / name).resolve().parents}
    except (ValueError, KeyError, TypeError):
        raise SamehandError(f"{path} is damaged. Choose another folder for the results.") from None


def _format_manifest(files: Mapping[str, list[str]]) -> bytes:
    return json.dumps({"format_version": MANIFEST_VERSION, "files": files}).encode()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and termination until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _: held.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
