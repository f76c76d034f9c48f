"""A number for each cell."""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from .result import Origin
from .shapes import Cell


def new_cells(rows: int, cols: int) -> npt.NDArray[np.float32]:
    """With no values yet. A large array takes memory that the library has used before."""
    if rows * cols < 1 << 22:
        return np.empty((rows, cols), np.float32)
    floats: Any = _core.Floats(rows * cols)
    return np.frombuffer(floats, np.float32).reshape(rows, cols)


class Grid:
    """A number for each cell of the study's grid. `numpy.asarray` gives them all, as float32."""

    def __init__(self, origin: Origin, values: _core.Values, unit: str) -> None:
        self._origin = origin
        self._values = values
        self.unit = unit
        self.shape = origin.study.shape
        self.transform = tuple(origin.study.transform)
        """GDAL's six numbers."""

    @property
    def extent(self) -> tuple[slice, slice]:
        """The rows and columns that hold every value."""
        row, col, rows, cols = self._values.extent
        return (
            slice(row, min(row + max(rows, 0), self.shape[0])),
            slice(col, min(col + max(cols, 0), self.shape[1])),
        )

    def read(self, rows: slice = slice(None), cols: slice = slice(None)) -> npt.NDArray[np.float32]:
        """Only a window, of a grid that may be too large for an array."""
        (top, bottom, down), (left, right, across) = rows.indices(self.shape[0]), cols.indices(
            self.shape[1]
        )
        if (down, across) != (1, 1):
            raise ValueError("a window has no steps")
        cells = new_cells(max(bottom - top, 0), max(right - left, 0))
        if cells.size:
            self._values.read(top, left, cells)
        return cells

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return self.read().astype(dtype or np.float32, copy=False)

    def __getitem__(self, cell: Cell) -> float:
        if not (0 <= cell.row < self.shape[0] and 0 <= cell.col < self.shape[1]):
            raise IndexError(f"{cell} is outside the grid")
        return float(self.read(slice(cell.row, cell.row + 1), slice(cell.col, cell.col + 1))[0, 0])

    def to_xarray(self) -> Any:
        """A DataArray, with its CRS and transform where rioxarray looks for them."""
        import xarray

        left, across, tilt, top, skew, down = self.transform
        mapping = {"GeoTransform": " ".join(map(repr, self.transform))}
        if crs := self._origin.study.crs:
            mapping |= {"crs_wkt": crs, "spatial_ref": crs}
        coords: dict[str, Any] = {"spatial_ref": ((), 0, mapping)}
        axes = self._origin.axes or {
            "y": np.arange(self.shape[0]) * down + (top + down / 2),
            "x": np.arange(self.shape[1]) * across + (left + across / 2),
        }
        if not (tilt or skew):
            coords |= axes
        array = xarray.DataArray(self.read(), coords, tuple(axes), attrs={"units": self.unit})
        array.encoding["grid_mapping"] = "spatial_ref"
        return array

    def to_rasterio(self) -> Any:
        """An open dataset in memory."""
        import rasterio

        place = {
            "transform": rasterio.Affine.from_gdal(*self.transform),
            "crs": self._origin.study.crs or None,
        }
        size = {"height": self.shape[0], "width": self.shape[1], "count": 1}
        dataset = rasterio.open(
            "", "w+", driver="MEM", dtype="float32", nodata=np.nan, **size, **place
        )
        dataset.write(self.read(), 1)
        return dataset
