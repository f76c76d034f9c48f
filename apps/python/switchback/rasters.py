"""Arrays, xarray rasters and rasterio datasets, as the library reads them."""

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from .errors import InputError

Transform = tuple[float, ...]
GDAL_TYPES = {
    "uint8": "Byte",
    "int16": "Int16",
    "uint16": "UInt16",
    "int32": "Int32",
    "uint32": "UInt32",
    "float32": "Float32",
    "float64": "Float64",
}


@dataclass(frozen=True, eq=False)
class Raster:
    """With no transform, it lies on the DEM's grid."""

    cells: Any
    transform: Transform | None = None
    crs: str = ""
    nodata: float | None = None
    unit: str = ""
    scale: float = 1
    offset: float = 0
    axes: dict[str, Any] | None = None
    """The coordinates of its rows and of its columns, as xarray had them."""

    def mount(self, name: str) -> _core.Mounted:
        cells = np.asarray(np.ma.getdata(self.cells))  # type: ignore[no-untyped-call]
        if cells.dtype.kind not in "biuf":
            raise InputError(f"`{name}` is an array of {cells.dtype}; give real numbers", name)
        if cells.dtype == bool:
            cells = cells.view(np.uint8)
        if (
            cells.dtype.name not in GDAL_TYPES
            or not cells.dtype.isnative
            or not cells.flags.aligned
        ):
            cells = cells.astype(np.float32 if cells.itemsize < 4 else np.float64)
        if 0 in cells.strides:  # It is broadcast.
            cells = cells.copy()
        mask = getattr(self.cells, "mask", False)
        known = np.ascontiguousarray(~mask).view(np.uint8) if np.any(mask) else None
        return _core.mount_raster(
            name,
            cells,
            GDAL_TYPES[cells.dtype.name],
            known,
            self.nodata,
            self.transform,
            self.crs,
            self.unit,
            self.scale,
            self.offset,
        )

    def placed(self, transform: Transform) -> "Raster":
        return replace(self, transform=transform)


def crs_text(crs: Any) -> str:
    return "" if crs is None else str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


def transform_of(given: Any) -> Transform:
    """From an Affine, or GDAL's six numbers."""
    numbers = tuple(map(float, given.to_gdal() if hasattr(given, "to_gdal") else given))
    if len(numbers) != 6:
        raise InputError("`transform` must be an Affine, or GDAL's six numbers", "transform")
    if numbers[1] == 0 and numbers[3] == 0:
        advice = "give the Affine itself, or its to_gdal()"
        raise InputError(f"`transform` is in an Affine's order; {advice}", "transform")
    return numbers


def one_band(cells: Any, name: str) -> Any:
    if cells.ndim == 3 and cells.shape[0] == 1:
        return cells[0]
    if cells.ndim != 2:
        raise InputError(
            f"`{name}` has the shape {cells.shape}; give one band of rows and columns", name
        )
    return cells


def axis_of(centres: npt.NDArray[Any], name: str) -> tuple[float, float]:
    """Its first edge and its step."""
    step = (float(centres[-1]) - float(centres[0])) / max(len(centres) - 1, 1)
    even = float(centres[0]) + step * np.arange(len(centres))
    if step == 0 or np.abs(centres - even).max() > 0.05 * abs(step):
        raise InputError(f"`{name}` needs evenly spaced coordinates, two or more of each", name)
    return float(centres[0]) - step / 2, step


def from_xarray(array: Any, name: str) -> Raster:
    array = one_band(array.squeeze(drop=False) if array.ndim > 2 else array, name)
    if str(array.dims[0]).lower() in ("x", "lon", "longitude", "easting"):
        array = array.transpose()
    own = array.attrs
    mappings = [coordinate.attrs for coordinate in array.coords.values() if not coordinate.dims]
    mapping: dict[str, str] = next(
        (one for one in mappings if {"crs_wkt", "spatial_ref"} & set(one)), {}
    )
    transform: Transform | None = None
    axes = None
    stored = tuple(map(float, mapping.get("GeoTransform", "").split()))
    if stored and (stored[2] or stored[4]):  # Coordinates cannot tell of a rotation.
        transform = stored
    elif all(dim in array.coords for dim in array.dims):
        axes = {dim: array[dim].values for dim in array.dims}
        (top, down), (left, across) = (axis_of(centres, name) for centres in axes.values())
        transform = (left, across, 0, top, 0, down)
    return Raster(
        array.values,
        transform,
        crs_text(mapping.get("crs_wkt", mapping.get("spatial_ref", own.get("crs")))),
        next(
            (float(own[key]) for key in ("_FillValue", "nodata") if own.get(key) is not None), None
        ),
        str(own.get("units", "")),
        float(own.get("scale_factor", 1)),
        float(own.get("add_offset", 0)),
        axes,
    )


def from_rasterio(dataset: Any) -> Raster | str:
    """A file is read by its name, and so only where it is needed."""
    import rasterio

    if dataset.mode == "r" and os.path.isfile(dataset.name):
        with rasterio.open(dataset.name) as whole:  # It differs if an overview was opened.
            if (whole.shape, whole.transform) == (dataset.shape, dataset.transform):
                return os.path.abspath(str(dataset.name))
    return Raster(
        dataset.read(1, masked=True),
        transform_of(dataset.transform),
        crs_text(dataset.crs or None),
        None,
        dataset.units[0] or "",
        dataset.scales[0],
        dataset.offsets[0],
    )


def is_raster(value: Any) -> bool:
    is_array = hasattr(value, "__array__") and not hasattr(value, "__geo_interface__")
    return is_array or hasattr(value, "read_masks")


def as_raster(value: Any, name: str) -> Raster | str:
    if hasattr(value, "data_vars"):
        raise InputError(f"`{name}` is a Dataset; give one of its variables", name)
    if hasattr(value, "read_masks"):
        return from_rasterio(value)
    if hasattr(value, "coords"):
        return from_xarray(value, name)
    return Raster(one_band(np.asanyarray(value), name))
