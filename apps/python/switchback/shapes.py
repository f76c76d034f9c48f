"""Points and features in memory, as the library reads them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np

from . import _core
from .errors import InputError
from .rasters import crs_text


@dataclass(frozen=True, kw_only=True)
class Cell:
    """The centre of a cell of the study's grid, counting from 0 as an array does."""

    row: int
    col: int


Point = Sequence[float] | Cell | str


@dataclass(frozen=True)
class Text:
    """The contents of a file."""

    extension: str
    data: bytes

    def mount(self, name: str) -> _core.Mounted:
        return _core.mount_bytes(name + self.extension, self.data)


def point_text(value: Any) -> str | None:
    """As it would be typed; or None if it is no point."""
    if isinstance(value, Cell):
        return f"row={value.row},col={value.col}"
    if getattr(value, "geom_type", None) is not None and not hasattr(value, "crs"):
        value = value.coords[0] if value.geom_type == "Point" and not value.is_empty else None
    if isinstance(value, (str, bytes, Mapping)) or hasattr(value, "__geo_interface__"):
        return None
    if not hasattr(value, "__len__") or getattr(value, "ndim", 1) != 1 or len(value) not in (2, 3):
        return None
    numbers = list(value)
    if not all(isinstance(number, Real) for number in numbers):
        return None
    return f"{float(numbers[0])!r},{float(numbers[1])!r}"


def plain(value: Any) -> Any:
    """A time as its seconds with their unit, and NumPy's numbers as Python's."""
    if isinstance(value, np.timedelta64):
        return f"{float(value / np.timedelta64(1, 's'))!r}s"
    if isinstance(value, timedelta):
        return f"{value.total_seconds()!r}s"
    return value.item() if isinstance(value, (np.number, np.bool_)) else value


def unwrapped(value: Any) -> Any:
    """An array of shapes as a list, and a row of a GeoDataFrame as its shape."""
    if getattr(value, "ndim", 0) != 1 or has_shapes(value) or len(value) == 0:
        return value
    shapes = [one for one in value if has_shapes(one)]
    if hasattr(value, "iloc") and len(shapes) == 1:
        return shapes[0]
    if len(shapes) < len(value):
        return value
    return from_shapes(shapes, crs_text(value.crs)) if getattr(value, "crs", None) else shapes


def has_shapes(value: Any) -> bool:
    is_geojson = isinstance(value, Mapping) and isinstance(value.get("type"), str)
    return is_geojson or hasattr(value, "__geo_interface__")


def geojson(features: Iterable[tuple[Any, Any]], crs: str) -> Text:
    """Each feature is a geometry and its properties."""
    document: dict[str, Any] = {"type": "FeatureCollection"}
    if crs and crs.lower() != "dem":
        document["crs"] = {
            "type": "name",
            "properties": {"name": f"EPSG:{crs}" if crs.isdigit() else crs},
        }
    document["features"] = [
        {"type": "Feature", "geometry": geometry, "properties": own} for geometry, own in features
    ]
    return Text(
        ".geojson",
        json.dumps(
            document, default=lambda one: str(one) if plain(one) is one else plain(one)
        ).encode(),
    )


def from_shapes(values: Sequence[Any], crs: str) -> Text:
    """`crs` is that of shapes that have none."""
    features = []
    for value in values:
        shape = getattr(value, "__geo_interface__", value)
        for one in shape["features"] if shape["type"] == "FeatureCollection" else [shape]:
            is_feature = one["type"] == "Feature"
            features.append((one["geometry"], one.get("properties")) if is_feature else (one, {}))
    return geojson(features, crs_text(getattr(values[0], "crs", None)) or crs)


def from_points(value: Any, name: str, study: _core.Study) -> Text:
    """A list of points, or a mapping of names to them. For `pairs`, each is two points."""

    def located(points: Iterable[Any]) -> list[list[float]]:
        texts = [one if isinstance(one, str) else point_text(one) for one in points]
        if not texts or None in texts:
            raise InputError(f"`{name}` must be a path, features, or a list of points", name)
        return study.locate([text for text in texts if text is not None], f"`{name}`")

    if name in ("track", "against"):
        return geojson([({"type": "LineString", "coordinates": located(value)}, {})], study.crs)
    is_named = isinstance(value, Mapping)
    items = list(value.values() if is_named else value)
    properties = [{"name": str(key)} for key in value] if is_named else [{}] * len(items)
    if name == "pairs":
        shapes: list[Any] = [{"type": "LineString", "coordinates": located(one)} for one in items]
    else:
        shapes = [{"type": "Point", "coordinates": place} for place in located(items)]
    return geojson(zip(shapes, properties), study.crs)
