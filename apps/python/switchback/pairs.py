"""Matrices and networks."""

from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from .errors import InputError, NoRoute
from .grid import Grid
from .lines import Routes
from .result import FilePath, Mapped, Origin, Result, destination
from .watching import watched

LINK = np.dtype([("from", "u4"), ("to", "u4"), ("cost", "f8"), ("time_s", "f8")])


class Pairs(Result):
    def __init__(
        self, origin: Origin, held: _core.Matrix | _core.Network, has_routes: bool
    ) -> None:
        super().__init__(origin, held.notes)
        self._held = held
        self._has_routes = has_routes

    @cached_property
    def routes(self) -> Routes:
        """Each has `from` and `to` among its properties."""
        if not self._has_routes:
            raise InputError("the routes were not kept; give `routes` True", "routes")
        return Routes(self._origin, self._held.routes())

    def save(self, path: FilePath) -> None:
        watched(lambda watch: self._held.save(destination(path), watch))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._held.headline()}>"


class Matrix(Pairs):
    """`numpy.asarray` gives the costs: a row for each origin, with infinity for no route."""

    def __init__(self, origin: Origin, held: _core.Matrix, has_routes: bool) -> None:
        super().__init__(origin, held, has_routes)
        self.origins = held.origins()
        self.destinations = held.destinations()
        shape = len(self.origins), len(self.destinations)
        self.costs = np.frombuffer(held.costs()).reshape(shape)
        times = held.times()
        self.times = np.frombuffer(times).reshape(shape) if times else None
        """Where a time has penalties: the times of the same routes."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.array(self.costs, dtype)

    def to_pandas(self) -> Any:
        """A DataFrame of the costs, labelled with the names."""
        import pandas

        return pandas.DataFrame(np.array(self), self.origins, self.destinations)


class Network(Pairs, Mapped):
    """Links between sites."""

    def __init__(self, origin: Origin, held: _core.Network, has_routes: bool) -> None:
        if held.link_count() == 0:
            raise NoRoute("no route joins any two of the sites")
        super().__init__(origin, held, has_routes)
        self.sites = held.sites()
        self.links = np.frombuffer(held.links(), LINK)
        """Records of `from` and `to`, which are positions in `sites`; `cost`; and `time_s`."""
        self.density = Grid(origin, held.counts(), "routes")
        """How many routes pass each cell."""

    def to_geopandas(self) -> Any:
        return self.routes.to_geopandas()
