"""Turns keyword arguments into the library's options, by its table of them."""

import csv
import difflib
import io
import math
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _core
from .errors import KEYWORDS, InputError, spell
from .rasters import Raster, as_raster, crs_text, is_raster
from .shapes import Text, from_points, from_shapes, has_shapes, plain, point_text, unwrapped

Value = str | Raster | Text
Entries = list[tuple[str, Value]]
OF_ONE_LAYER = {"classes", "factor", "where"}
CLOSING = {"avoid", "within", "friction", "trails_open"}
PLACES = {"from", "via", "to", "to_nearest", "points", "to_points", "pairs", "track", "against"}


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer with the options that belong to it alone, for a list of several."""

    source: Any
    classes: Any = None
    factor: float | str | None = None
    where: str | None = None


@cache
def table_of(command: str | None) -> dict[str, _core.OptionInfo]:
    """With no command, the options of a study."""
    own = {one.name: one.options for one in _core.commands()}
    return {row.name: row for row in (own[command] if command else _core.study_options())}


def describe(command: str | None, indent: int) -> str:
    """The options, for a docstring."""
    lines = []
    for row in table_of(command).values():
        text = spell(f"`{row.name}`: {row.help}") + (f" [{row.fallback}]" if row.fallback else "")
        lines.append(textwrap.fill(text, 90, subsequent_indent="    "))
    return "\n" + textwrap.indent("\n".join(lines), " " * indent)


def path_text(path: str | os.PathLike[str]) -> str:
    """Absolute, since files are read when they are needed, and perhaps by another process."""
    text = os.path.expanduser(os.fspath(path))
    is_name = isinstance(path, str) and not re.search("[./]", text)
    exists = os.path.exists(text) or os.path.exists(re.split("[:|]", text)[0])
    return os.path.join(os.getcwd(), text) if exists and not is_name else text


def quantity_text(row: _core.OptionInfo, value: Any) -> str:
    """A number is in metres, seconds, kilograms or bytes, and a grade is rise over run."""
    value = plain(value)
    if isinstance(value, str):
        return value
    if row.value_name.startswith("CRS"):
        return crs_text(value)
    if isinstance(value, bool):
        return {"clean": "always" if value else "never"}.get(row.name, str(value))
    if row.value_name == "COSTS" and isinstance(value, Iterable):
        return ",".join(quantity_text(row, one) for one in value)
    if not isinstance(value, Real):
        raise TypeError(f"`{row.name}` takes a number or a string, not {type(value).__name__}")
    number = float(value)
    if row.value_name == "GRADE":
        if number == math.inf:
            return "90deg"
        if number > 1:
            typed = f"{number / 100:g}, '{number:g}%' or '{number:g}deg'"
            advice = f"a number is rise over run, so write {typed}"
            raise InputError(f"`{row.name}` is {number:g}; {advice}", row.name)
        return f"{100 * number:.15g}%"
    if row.value_name == "SIZE":
        return f"{number / 2**20!r}MB"
    text = str(int(value)) if isinstance(value, Integral) else repr(number)
    return text + "m/s" if row.value_name == "SPEED" else text


def csv_file(rows: Iterable[Iterable[Any]], extension: str = ".csv") -> Text:
    text = io.StringIO()
    cells = (
        [int(one) if isinstance(one, bool) else one for one in map(plain, row)] for row in rows
    )
    csv.writer(text).writerows(cells)
    return Text(extension, text.getvalue().encode())


def tabulated(model: Callable[[float], float], gives_costs: bool) -> Text:
    """Every quarter of a percent up to 100%, and every 5% from there to 500%."""
    uphill = [step / 400 for step in range(1, 401)] + [step / 20 for step in range(21, 101)]
    grades = [-grade for grade in reversed(uphill)] + [0.0] + uphill
    values = [plain(model(grade)) for grade in grades]
    for grade, value in zip(grades, values):
        if not isinstance(value, Real):
            raise TypeError(
                f"`model` gave {value!r} for a grade of {grade:g}; it must give numbers"
            )
    least = 0 if gives_costs else 2e-4  # Metres a second. No table may be slower.
    allowed = [index for index, value in enumerate(values) if least < value < math.inf]
    if len(allowed) < 2 or allowed[-1] - allowed[0] >= len(allowed):
        raise InputError(
            "`model` must give numbers above 0 over one unbroken range of grades", "model"
        )
    scale = 1 if gives_costs else 3.6
    header = ("grade_pct", "cost" if gives_costs else "speed_kmh")
    return csv_file([header, *((100 * grades[i], scale * values[i]) for i in allowed)], "")


@cache
def kind_of(row: _core.OptionInfo) -> str:
    """Kept, since the binding's enumerations are slow to make and to compare."""
    return row.kind.name


class Translator:
    """For the options of one call. Lists of points need the `study` that they lie on."""

    def __init__(
        self,
        command: str | None,
        given: Mapping[str, Any],
        crs: str = "",
        study: _core.Study | None = None,
    ) -> None:
        self.table = table_of(command)
        self.given = given
        self.crs = crs
        self.study = study
        # By each object's id, so that `trails_open` can name the same layer as another option.
        self.layers: dict[int, tuple[Any, Value]] = {}

    def entries(self) -> Entries:
        entries: Entries = []
        layers = 0
        for name, value in self.given.items():
            if name not in self.table and name != "where":
                raise TypeError(self.unknown(name))
            if value is None:
                continue
            if name in OF_ONE_LAYER and layers > 1:
                advice = f"give each as Layer(source, {name}=...)"
                raise InputError(
                    f"`{name}` belongs to one layer, and follows several; {advice}", name
                )
            own: Entries = (
                [(name, str(value))]
                if name == "where"
                else [*self.of_option(self.table[name], value)]
            )
            if name not in OF_ONE_LAYER and kind_of(self.table[name]) == "input":
                layers = sum(given == name for given, _ in own)
            entries += own
        return entries

    def unknown(self, name: str) -> str:
        if name in table_of(None):
            return f"`{name}` is an option of the Study, not of this method"
        close = difflib.get_close_matches(name, [KEYWORDS.get(one, one) for one in self.table], 1)
        return f"there is no option `{name}` here" + "".join(f"; is it `{one}`?" for one in close)

    def of_option(self, row: _core.OptionInfo, value: Any) -> Iterator[tuple[str, Value]]:
        given, kind = value, kind_of(row)
        value = unwrapped(value) if kind == "input" else value
        if kind == "flag":
            if not isinstance(value, (bool, np.bool_)):
                raise TypeError(f"`{row.name}` takes True or False")
            yield row.name, "true" if value else "false"
        elif kind != "input":
            yield row.name, quantity_text(row, value)
        elif isinstance(value, Layer):
            yield from self.of_option(row, value.source)
            own = {"where": value.where, "classes": value.classes, "factor": value.factor}
            yield from Translator(None, own).entries()
        elif row.repeats and self.is_several(row.name, value):
            for one in value:
                yield from self.of_option(row, one)
        elif row.name in CLOSING:
            if id(given) not in self.layers:
                self.layers[id(given)] = given, self.input_of(row.name, value)
            yield row.name, self.layers[id(given)][1]
        else:
            yield row.name, self.input_of(row.name, value)

    def is_several(self, name: str, value: Any) -> bool:
        """Shapes in a list are one layer, but several stops."""
        if point_text(value) is not None:
            return False
        if isinstance(value, (list, tuple)):
            return name == "via" or not value or not self.are_shapes(value)
        return name in PLACES and self.is_array_of_points(value)

    def are_shapes(self, value: Any) -> bool:
        is_list = isinstance(value, (list, tuple)) and len(value) > 0
        return is_list and all(has_shapes(one) and not hasattr(one, "crs") for one in value)

    def is_array_of_points(self, value: Any) -> bool:
        if not isinstance(value, np.ndarray) or self.study is None:
            return False
        return value.shape != self.study.shape and value.shape[-1] in (2, 3)

    def input_of(self, name: str, value: Any) -> Value:
        if isinstance(value, Text):
            return value
        if isinstance(value, (str, os.PathLike)):
            return path_text(value)
        if name in ("from", "via", "to") and (text := point_text(value)):
            return text
        if has_shapes(value) or self.are_shapes(value):
            return from_shapes([value] if has_shapes(value) else value, self.crs)
        if name == "model" and callable(value):
            return tabulated(value, self.given.get("cost_unit") is not None)
        if name == "classes" and (isinstance(value, Mapping) or getattr(value, "ndim", 0) == 1):
            return csv_file([("value", "factor"), *value.items()])
        if hasattr(value, "itertuples"):
            return csv_file(
                [value.columns, *value.astype(object).where(value.notna(), None).values]
            )
        if is_raster(value) and not self.is_array_of_points(value):
            return as_raster(value, name)
        if name in PLACES and self.study and isinstance(value, Iterable):
            return from_points(value, name, self.study)
        raise TypeError(
            spell(f"`{name}` cannot be {type(value).__name__}; give a path, a raster or features")
        )


class Mounts:
    """Entries as text. The paths of those in memory last as long as it does."""

    def __init__(self, entries: Entries) -> None:
        self.given = entries
        self.files: list[_core.Mounted] = []
        self.entries: list[tuple[str, str]] = []
        paths: dict[int, str] = {}
        for name, value in entries:
            if not isinstance(value, str):
                if id(value) not in paths:
                    self.files.append(value.mount(name))
                    paths[id(value)] = self.files[-1].path
                value = paths[id(value)]
            self.entries.append((name, value))
