"""The door to the library."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from . import _core
from .errors import KEYWORDS, InputError, spell, translated
from .lines import Design, Route, Routes
from .options import Entries, Mounts, Translator, describe, path_text, quantity_text, table_of
from .pairs import Matrix, Network
from .rasters import Raster, as_raster, crs_text, is_raster, transform_of
from .result import FilePath, Origin, Result, destination
from .surfaces import Corridor, Surface
from .watching import Progress, watched

Held = TypeVar("Held")
Saved = TypeVar("Saved", bound=Result)
Texts = list[tuple[str, str]]
SOURCES = {"from": "sources"}


@dataclass(frozen=True)
class Info:
    """`stops` are two points with a route between them, if there is open ground."""

    shape: tuple[int, int]
    crs: str | None
    transform: tuple[float, ...]
    lowest_m: float
    highest_m: float
    stops: list[tuple[float, ...]] | None
    text: str

    def __str__(self) -> str:
        return self.text


def paths_in(given: FilePath | Sequence[FilePath] | None) -> list[str]:
    if given is None or isinstance(given, (str, os.PathLike)):
        return [] if given is None else [destination(given)]
    return [destination(path) for path in given]


def saved(result: Saved, paths: list[str]) -> Saved:
    for path in paths:
        result.save(path)
    return result


def dem_entries(dem: Any) -> Entries:
    entries: Entries = []
    for one in dem if isinstance(dem, (list, tuple)) else [] if dem is None else [dem]:
        if not isinstance(one, (str, os.PathLike)) and not is_raster(one):
            raise TypeError(f"`dem` cannot be {type(one).__name__}; give a path or a raster")
        entries.append(("dem", as_raster(one, "dem") if is_raster(one) else path_text(one)))
    return entries


def place_bare_array(entries: Entries, transform: Any, cell_size: Any) -> Entries:
    """Puts a DEM, or a cost raster that stands for one, where `transform` or `cell_size` says."""
    names = [name for name, _ in entries]
    index = next((names.index(name) for name in ("dem", "cost") if name in names), None)
    raster = None if index is None else entries[index][1]
    if index is None or not isinstance(raster, Raster) or raster.transform:
        if transform is not None:
            raise InputError("`transform` is for a bare array", "transform")
        return entries
    if transform is None:
        if cell_size is None:
            raise InputError(
                "a bare array needs `cell_size` in metres, or `transform`", "cell_size"
            )
        with translated():
            cell = _core.metres(
                quantity_text(table_of(None)["cell_size"], cell_size), "`cell_size`"
            )
        transform = (0, cell, 0, cell * raster.cells.shape[0], 0, -cell)
        if "dem_crs" in names:
            raise InputError("`dem_crs` needs a `transform` to place the array", "dem_crs")
        entries = [entry for entry in entries if entry[0] != "cell_size"] + [("dem_crs", "local")]
    placed = raster.placed(transform_of(transform))
    return [(name, placed if value is raster else value) for name, value in entries]


class Study:
    """One terrain and one traveller, with a method for each command.

    `dem` is a path, a list of paths, an xarray or rasterio raster, or a 2-D array. An array needs
    `cell_size`, or else `transform` and perhaps `dem_crs`. Arrays are read in place when a search
    needs them, so leave them unchanged. A study is safe to share between threads, and pickles.

    Options are strings with units, or numbers: metres, seconds, metres a second, kilograms, bytes,
    and rise over run. Layers are paths, rasters, GeoDataFrames or Shapely shapes. `model` may be a
    function from rise over run to metres a second. Each method also takes `progress`, which it
    calls with the share done.
    """

    def __init__(self, dem: Any = None, *, transform: Any = None, **options: Any) -> None:
        crs = crs_text(options.get("crs"))
        entries = dem_entries(dem) + Translator(None, options, crs).entries()
        self.__setstate__((place_bare_array(entries, transform, options.get("cell_size")), crs))

    def __getstate__(self) -> tuple[Entries, str]:
        return self._entries, self._crs

    def __setstate__(self, state: tuple[Entries, str]) -> None:
        self._entries, self._crs = state
        with translated():
            self._mounts = Mounts(self._entries)
        self._core = watched(lambda _: self._open())

    def _open(self) -> _core.Study:
        dem = [path for name, path in self._mounts.entries if name == "dem"]
        return _core.Study(dem, [entry for entry in self._mounts.entries if entry[0] != "dem"])

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its grid."""
        return self._core.shape

    @property
    def notes(self) -> list[str]:
        """What you should know about how its inputs were read."""
        return [spell(note) for note in self._core.notes]

    def _translate(
        self, command: str, given: Mapping[str, Any], outputs: Sequence[str] = ()
    ) -> Entries:
        with translated(SOURCES if command == "surface" else KEYWORDS):
            if outputs:
                self._core.check_outputs(list(outputs))
            return Translator(command, given, self._crs, self._core).entries()

    def _call(
        self,
        work: Callable[[Texts, _core.Watch], Held],
        entries: Entries,
        progress: Progress | None = None,
        keywords: dict[str, str] = KEYWORDS,
    ) -> tuple[Origin, Held]:
        with translated(keywords):
            mounts = Mounts(entries)
        origin = Origin(self._core, (self._mounts, mounts))
        return origin, watched(
            lambda watch: work(origin.mounts[1].entries, watch), progress, keywords
        )

    def _links(self, options: Mapping[str, Any]) -> str:
        """Which kind of network they ask for: tree, all or nearest."""
        entries = self._translate(
            "network", {name: options.get(name) for name in ("links", "grid")}
        )
        with translated():
            return self._core.links(Mounts(entries).entries)

    @overload
    def route(  # type: ignore[misc]
        self, start: Any = None, goal: Any = None, *, alternatives: int, **options: Any
    ) -> Routes:
        ...

    @overload
    def route(self, *, pairs: Any, **options: Any) -> Routes:  # type: ignore[misc]
        ...

    @overload
    def route(self, start: Any = None, goal: Any = None, **options: Any) -> Route:
        ...

    def route(self, start: Any = None, goal: Any = None, **options: Any) -> Route | Routes:
        """The cheapest route; or with `pairs` or `alternatives`, several. Raises NoRoute.

        A point is (longitude, latitude), a Cell or a Shapely point. A stop may also be features.
        """
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        entries = self._translate("route", {"from": start, "to": goal, **options}, outputs)
        return saved(routes_for(options, *self._call(self._core.route, entries, progress)), outputs)

    def measure(self, track: Any, **options: Any) -> Routes:
        """Prices each line of a file, of features, or one through a list of points."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        entries = self._translate("measure", {"track": track, **options}, outputs)
        return saved(Routes(*self._call(self._core.measure, entries, progress)), outputs)

    def surface(self, sources: Any, **options: Any) -> Surface:
        """The cost from a point, a list of them or features to every cell."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        nearest = paths_in(options.pop("nearest", None))
        entries = self._translate("surface", {"from": sources, **options}, outputs + nearest)
        surface = Surface(*self._call(self._core.surface, entries, progress, SOURCES))
        for path in nearest:
            surface.save_nearest(path)
        return saved(surface, outputs)

    def corridor(self, start: Any, goal: Any, **options: Any) -> Corridor:
        """The cost of the best route through each cell. Raises NoRoute."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        entries = self._translate("corridor", {"from": start, "to": goal, **options}, outputs)
        return saved(Corridor(*self._call(self._core.corridor, entries, progress)), outputs)

    def matrix(self, points: Any, *, routes: bool | FilePath = False, **options: Any) -> Matrix:
        """The costs between all pairs. `routes` is True to keep those too, or a path for them."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        lines = [] if isinstance(routes, bool) else paths_in(routes)
        given = {"points": points, **options, "routes": "kept" if routes else None}
        entries = self._translate("matrix", given, outputs + lines)
        matrix = Matrix(*self._call(self._core.matrix, entries, progress), bool(routes))
        for path in lines:
            matrix.routes.save(path)
        return saved(matrix, outputs)

    def network(self, points: Any = None, *, routes: bool | None = None, **options: Any) -> Network:
        """Joins many sites. `routes` keeps the lines: by default, unless all pairs are linked."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        entries = self._translate("network", {"points": points, **options}, outputs)
        keep = self._links(options) != "all" if routes is None else routes
        origin, held = self._call(
            lambda texts, watch: self._core.network(texts, keep, watch), entries, progress
        )
        return saved(Network(origin, held, keep), outputs)

    def design(self, start: Any = None, goal: Any = None, **options: Any) -> Design:
        """A road or trail that can be built to a `standard`. Raises NoRoute."""
        progress, outputs = options.pop("progress", None), paths_in(options.pop("output", None))
        curves = paths_in(options.pop("curves", None))
        entries = self._translate(
            "design", {"from": start, "to": goal, **options}, outputs + curves
        )
        design = Design(*self._call(self._core.design, entries, progress))
        for path in curves:
            design.save_curves(path)
        return saved(design, outputs)

    def info(self, *, progress: Progress | None = None) -> Info:
        """Describes the DEM, and suggests two stops."""
        text, lowest, highest, stops = watched(lambda watch: self._core.info(watch), progress)
        grid = self.shape, self._core.crs or None, tuple(self._core.transform)
        return Info(
            *grid, lowest, highest, [tuple(stop) for stop in stops] if stops else None, text
        )

    def __repr__(self) -> str:
        return f"<Study: {self.shape[0]} rows, {self.shape[1]} columns>"


def routes_for(options: Mapping[str, Any], origin: Origin, held: _core.Routes) -> Route | Routes:
    if options.get("pairs") is not None:
        return Routes(origin, held)
    best = Route(origin, held if len(held) == 1 else held.one(0))
    return best if options.get("alternatives") is None else Routes(origin, held)


Study.__doc__ = f"{Study.__doc__}{describe(None, 4)}"
for _command in _core.commands():
    _method = getattr(Study, _command.name)
    _method.__doc__ = f"{_method.__doc__}\n{describe(_command.name, 8)}"
