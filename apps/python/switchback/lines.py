"""Routes, designs and other features."""

import json
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
import numpy.typing as npt

from . import _core
from .errors import NoRoute, spell, translated
from .grid import Grid
from .result import FilePath, Mapped, Origin, destination
from .watching import watched

Json = dict[str, Any]


class Features:
    """GeoJSON, in longitude and latitude where the DEM lies on Earth."""

    def __init__(self, collection: Json, crs: str | None) -> None:
        self._collection = collection
        self.crs = crs

    @property
    def features(self) -> list[Json]:
        return list(self._collection["features"])

    @property
    def __geo_interface__(self) -> Json:
        return {"type": "FeatureCollection", "features": self.features}

    def to_geopandas(self) -> Any:
        """A GeoDataFrame, with a row for each feature."""
        import geopandas

        if not self.features:
            return geopandas.GeoDataFrame(geometry=[], crs=self.crs)
        return geopandas.GeoDataFrame.from_features(self.features, crs=self.crs)


class Line(Features):
    """Its first feature is a line, whose properties are its attributes."""

    @property
    def properties(self) -> Json:
        return dict(self.features[0]["properties"])

    @property
    def coordinates(self) -> npt.NDArray[np.float64]:
        """A row of longitude, latitude and height for each vertex."""
        geometry = self.features[0]["geometry"]
        is_whole = geometry["type"] == "LineString"
        return np.array(geometry["coordinates"] if is_whole else sum(geometry["coordinates"], []))

    def to_shapely(self) -> Any:
        from shapely.geometry import shape

        return shape(self.features[0]["geometry"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.properties:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return self.properties[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.properties]


class Planned(Features, Mapped):
    """Features that the library holds. Their GeoJSON is made when it is first needed."""

    def __init__(self, origin: Origin, held: _core.Routes | _core.Design, notes: list[str]) -> None:
        Mapped.__init__(self, origin, notes)
        self._held = held
        self.crs = origin.crs

    @cached_property
    def _collection(self) -> Json:  # type: ignore[override]
        with translated():
            return dict(json.loads(self._held.geojson()))

    def save(self, path: FilePath) -> None:
        watched(lambda watch: self._held.save(destination(path), watch))


class Route(Line, Planned):
    """One route. Every property of its GeoJSON is an attribute."""

    cost_unit: str
    model: str
    time_s: float | None
    length_m: float
    length_3d_m: float
    ascent_m: float
    descent_m: float
    max_grade_pct: float
    _held: _core.Routes

    def __init__(self, origin: Origin, held: _core.Routes) -> None:
        (self.cost,) = held.costs()
        if self.cost == math.inf:
            raise NoRoute(spell(held.reason(0)))
        super().__init__(origin, held, held.notes + held.first_notes())

    @property
    def __geo_interface__(self) -> Json:
        return self.features[0]

    @property
    def run_costs(self) -> npt.NDArray[np.float64] | None:
        """With `dem_error`: the cost of each run, or infinity where it has no route."""
        runs = self._held.runs()
        return None if runs is None else np.array(runs[0])

    @property
    def run_counts(self) -> Grid | None:
        """With `dem_error`: how many runs pass each cell."""
        runs = self._held.runs()
        return None if runs is None else Grid(self._origin, runs[1], "runs")

    def __str__(self) -> str:
        return spell(self._held.first_summary()).rstrip()

    def __repr__(self) -> str:
        return f"<Route: cost {self.cost:.6g} {self.cost_unit}, {self.length_m:.0f} m>"


class Routes(Planned, Sequence[Route]):
    """Several routes, in order. Taking one that does not exist raises NoRoute.

    If there is only one, its attributes are these too.
    """

    _held: _core.Routes

    def __init__(self, origin: Origin, held: _core.Routes) -> None:
        super().__init__(origin, held, held.notes)

    @property
    def costs(self) -> npt.NDArray[np.float64]:
        """Infinity where there is no route."""
        return np.array(self._held.costs())

    def __len__(self) -> int:
        return len(self._held)

    @overload
    def __getitem__(self, index: int) -> Route:
        ...

    @overload
    def __getitem__(self, index: slice) -> list[Route]:
        ...

    def __getitem__(self, index: int | slice) -> Route | list[Route]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        return Route(self._origin, self._held.one(range(len(self))[index]))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or len(self) != 1:
            raise AttributeError(f"Routes has no attribute {name!r}; take one route, as routes[0]")
        return getattr(self[0], name)

    def __repr__(self) -> str:
        return f"<Routes: {len(self)}>"


class Design(Line, Planned):
    """A road or trail. Its attributes are the best centre line's; `features` has the rest."""

    cost: float
    length_m: float
    cut_m3: float
    fill_m3: float
    _held: _core.Design

    def __init__(self, origin: Origin, held: _core.Design) -> None:
        if held.failure():
            raise NoRoute(spell(held.failure()))
        super().__init__(origin, held, held.notes)

    def save_curves(self, path: FilePath) -> None:
        """A .csv that lists the curves."""
        with translated():
            self._held.save_curves(destination(path))

    def __str__(self) -> str:
        return self._held.summary().rstrip()

    def __repr__(self) -> str:
        return f"<Design: cost {self.cost:.6g}, {self.length_m:.0f} m>"
