"""Group texts by who wrote them, from style alone.

The names in `__all__` are the public interface. The modules below are free to change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from samehand.core.errors import SamehandError
from samehand.core.version import __version__

if TYPE_CHECKING:
    from samehand.accuracy import evaluate, validate
    from samehand.api import cluster, read
    from samehand.estimator import AuthorClusterer
    from samehand.ratio import compare
    from samehand.result import Result, load
    from samehand.stretches import rolling

__all__ = [
    "AuthorClusterer",
    "Result",
    "SamehandError",
    "__version__",
    "cluster",
    "compare",
    "evaluate",
    "load",
    "read",
    "rolling",
    "validate",
]

# Imported on first use, so that `samehand --help` starts at once.
_HOMES = {
    "AuthorClusterer": "estimator",
    "Result": "result",
    "cluster": "api",
    "compare": "ratio",
    "evaluate": "accuracy",
    "load": "result",
    "read": "api",
    "rolling": "stretches",
    "validate": "accuracy",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'samehand' has no attribute {name!r}")
    return getattr(import_module(f"samehand.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
