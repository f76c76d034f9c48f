"""What every result has."""

import os
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _core
from .errors import spell
from .options import Mounts

FilePath = str | os.PathLike[str]


def destination(path: FilePath) -> str:
    return os.path.expanduser(os.fspath(path))


@dataclass(frozen=True)
class Origin:
    """The study that a result came from, and the data in memory that it may still read."""

    study: _core.Study
    mounts: tuple[Mounts, ...]

    @property
    def axes(self) -> dict[str, Any] | None:
        """Those of a DEM from xarray, which aligns only coordinates that are exactly equal."""
        grids = [one for name, one in self.mounts[0].given if name in ("dem", "cost")]
        axes: dict[str, Any] = getattr(grids[0], "axes", None) or {}
        is_same = tuple(map(len, axes.values())) == self.study.shape
        return axes if is_same and "cell_size" not in dict(self.mounts[0].given) else None

    @property
    def crs(self) -> str | None:
        """Of lines and polygons."""
        return "EPSG:4326" if self.study.is_earth else self.study.crs or None


class Result(ABC):
    def __init__(self, origin: Origin, notes: list[str]) -> None:
        self._origin = origin
        self.notes = [spell(note) for note in notes]
        """What you should know about it, such as a stop that was moved."""

    @abstractmethod
    def save(self, path: FilePath) -> None:
        """Writes it in the format that the extension names, as the command's `-o` does."""


class Mapped(Result):
    """A result that shows its map in a notebook."""

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "map.png"))
            return path.read_bytes()
