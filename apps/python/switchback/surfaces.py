"""Surfaces and corridors."""

import json
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from . import _core
from .errors import NoRoute, spell
from .grid import Grid
from .lines import Features, Route
from .result import FilePath, Mapped, Origin, destination
from .watching import watched


class Coverage(NamedTuple):
    """A row of a coverage table. `source` counts from 1, and is 0 for those who are left out."""

    zone: str
    source: int
    name: str
    band: str
    cost_from: float
    cost_to: float
    people: float
    area_m2: float


class Costs(Grid, Mapped):
    def __init__(self, origin: Origin, held: _core.Surface | _core.Corridor) -> None:
        Mapped.__init__(self, origin, held.notes)
        Grid.__init__(self, origin, held.costs(), origin.study.cost_unit)
        self._headline = held.headline
        times = held.times()
        self.times = None if times is None else Grid(origin, times, "s")
        """Where a time has penalties: the times of the same ways."""

    def _polygons(self, save: Callable[[Path], None]) -> Features:
        with tempfile.TemporaryDirectory() as folder:
            save(path := Path(folder, "areas.geojson"))
            return Features(json.loads(path.read_bytes()), self._origin.crs)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"


class Surface(Costs):
    """The cost between the sources and each cell; NaN where nothing arrives."""

    def __init__(self, origin: Origin, held: _core.Surface) -> None:
        super().__init__(origin, held)
        self._held = held
        self._products = _core.Products(held)

    @property
    def sources(self) -> list[str]:
        """Their names, in the order that numbers them from 1."""
        return self._held.sources()

    def isochrones(self) -> Features:
        """The polygons that `isochrones` asked for."""
        return self._polygons(self.save)

    def nearest(self) -> Grid:
        """The number of each cell's cheapest source."""
        return Grid(
            self._origin, watched(lambda watch: self._products.nearest(watch)), "source number"
        )

    def catchments(self) -> Features:
        """The same, as a polygon for each source."""
        return self._polygons(self.save_nearest)

    def coverage(self) -> list[Coverage]:
        """The people and the ground by zone, source and band; `pandas.DataFrame` takes it."""
        return [Coverage(*row) for row in watched(lambda watch: self._products.coverage(watch))]

    def save(self, path: FilePath) -> None:
        watched(lambda watch: self._products.save(destination(path), False, watch))

    def save_nearest(self, path: FilePath) -> None:
        """Writes `nearest` or `catchments`, or a map of them."""
        watched(lambda watch: self._products.save(destination(path), True, watch))


class Corridor(Costs):
    """The cost of the best route through each cell; NaN where it is left out."""

    def __init__(self, origin: Origin, held: _core.Corridor) -> None:
        self.best_cost = held.best_cost()
        if self.best_cost == math.inf:
            raise NoRoute(spell(held.best().reason(0)))
        super().__init__(origin, held)
        self._held = held

    @property
    def best(self) -> Route:
        return Route(self._origin, self._held.best())

    def outline(self) -> Features:
        """The ground that `within_pct` keeps."""
        return self._polygons(self.save)

    def save(self, path: FilePath) -> None:
        watched(lambda watch: self._held.save(destination(path), watch))
