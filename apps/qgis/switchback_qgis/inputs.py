"""A row of the table of options as Processing parameters, and their values as words."""

import re
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterMapLayer,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterPoint,
    QgsProcessingParameterString,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

Row = dict[str, Any]
TITLES = {"from": "Start", "to": "Goal"}
# QGIS has its own filters and coordinate systems, and writes a batch in one go.
LEFT_OUT = {"where", "crs", "part", "classes", "factor", "search"}
CLASSED = ("friction", "penalty", "trails")
PLAIN = set(
    "from to points to_points grid links track against standard isochrones max_cost reverse "
    "within_pct model max_grade avoid trails friction".split()
)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def title_of(name: str) -> str:
    words = TITLES.get(name, name.replace("_", " ").capitalize())
    return re.sub(r"(?i)\b(dem|crs)\b", lambda found: found[0].upper(), words)


def in_dialog_terms(message: str) -> str:
    return re.sub(
        r"(?<!\S)--([a-z-]+)", lambda found: f"“{title_of(found[1].replace('-', '_'))}”", message
    )


def help_of(row: Row) -> str:
    text = re.sub(r"`(\w+)`", lambda found: f"“{title_of(found[1])}”", row["help"])
    return text + (f" (default: {row['fallback']})" if row["fallback"] else "")


def choices_of(row: Row) -> list[str]:
    listed = str(row["value_name"])
    return listed.split("|") if re.fullmatch(r"[a-z\d-]+(\|[a-z\d-]+)+", listed) else []


def takes_layers(row: Row) -> bool:
    return row["value_name"] in ("FILE", "P|FILE")


def parameters_of(row: Row) -> list[Any]:
    name, title = row["name"], title_of(row["name"])
    if row["kind"] == "flag":
        made = [QgsProcessingParameterBoolean(name, title, False)]
    elif row["value_name"] == "P|FILE":
        made = [
            QgsProcessingParameterPoint(name, title, optional=True),
            QgsProcessingParameterMapLayer(f"{name}_layer", f"{title}, as a layer", optional=True),
        ]
    elif takes_layers(row) and row["repeats"]:
        made = [
            QgsProcessingParameterMultipleLayers(
                name, title, QgsProcessing.SourceType.TypeMapLayer, optional=True
            )
        ]
    elif takes_layers(row):
        made = [QgsProcessingParameterMapLayer(name, title, optional=True)]
    elif choices_of(row):
        made = [QgsProcessingParameterEnum(name, title, choices_of(row), optional=True)]
    else:
        example = re.search(r"such as (\S+?),?( |$)", row["help"])
        hint = (
            f", such as {example[1]}"
            if example
            else f" (default: {row['fallback']})"
            if row["fallback"]
            else ""
        )
        made = [QgsProcessingParameterString(name, title + hint, optional=True)]
    plain = 0 if name not in PLAIN else len(made) if row["repeats"] else 1
    if name in CLASSED:
        made += [
            QgsProcessingParameterString(
                f"{name}_classes", f"{title}: a CSV of classes, nlcd or worldcover", optional=True
            ),
            QgsProcessingParameterString(
                f"{name}_factor", f"{title}: a factor, or the field that holds it", optional=True
            ),
        ]
    for index, parameter in enumerate(made):
        parameter.setHelp(help_of(row))
        if index >= plain:
            parameter.setFlags(
                parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced
            )
    return made


def path_of(layer: Any, context: Any) -> str:
    """Vectors are copied as QGIS shows them: with their filter, their edits and their CRS."""
    if isinstance(layer, QgsVectorLayer):
        path: str = QgsProcessingUtils.generateTempFilename(
            re.sub(r"\W", "_", layer.name()) + ".gpkg"
        )
        options = QgsVectorFileWriter.SaveVectorOptions()
        options.driverName = "GPKG"
        options.layerOptions = ["FID=switchback_fid"]  # A field called fid may hold anything.
        error, message, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
            layer, path, context.transformContext(), options
        )
        if error != QgsVectorFileWriter.WriterError.NoError:
            raise QgsProcessingException(f"{layer.name()}: {message}")
        return path
    if layer.providerType() != "gdal":
        raise QgsProcessingException(f"{layer.name()}: save it as a GeoTIFF first")
    parts = QgsProviderRegistry.instance().decodeUri("gdal", layer.source())
    is_packaged = layer.source().startswith("GPKG:")
    return f"{parts['path']}:{parts['layerName']}" if is_packaged else str(layer.source())


class Values:
    """The values of one run."""

    def __init__(self, algorithm: Any, parameters: dict[str, Any], context: Any, crs: Any) -> None:
        self.algorithm = algorithm
        self.given = parameters
        self.context = context
        self.crs = crs
        self.files_read: list[str] = []
        self.copies: dict[str, str] = {}

    def read(self, kind: str, name: str, *more: Any) -> Any:
        return getattr(self.algorithm, f"parameterAs{kind}")(self.given, name, self.context, *more)

    def has(self, name: str) -> bool:
        return self.given.get(name) not in (None, "", [])

    def point(self, name: str) -> str:
        """Degrees where the grid lies on Earth, which no projected DEM can mistake for its own."""
        if not self.crs.isValid() or self.crs.celestialBodyName() not in ("Earth", ""):
            point = self.read("Point", name, self.crs)
            return f"{point.x()!r},{point.y()!r}"
        if not self.read("PointCrs", name).isValid():
            point = self.read("Point", name)
            return f"{point.x()!r},{point.y()!r}"
        point = self.read("Point", name, QgsCoordinateReferenceSystem("EPSG:4326"))
        return (
            f"{abs(point.y()):.12f}{'NS'[point.y() < 0]},{abs(point.x()):.12f}{'EW'[point.x() < 0]}"
        )

    def paths(self, name: str, repeats: bool = False) -> list[str]:
        if not self.has(name):
            return []
        layers = self.read("LayerList", name) if repeats else [self.read("Layer", name)]
        wanted = len(self.given[name]) if repeats and isinstance(self.given[name], list) else 1
        if None in layers or len(layers) < wanted:
            raise QgsProcessingException(f"{title_of(name)}: a layer could not be loaded")
        decode = QgsProviderRegistry.instance().decodeUri
        self.files_read += [
            decode(one.providerType(), one.source()).get("path") or "" for one in layers
        ]
        return [self.path_of(layer) for layer in layers]

    def path_of(self, layer: Any) -> str:
        """One for each layer, since `trails_open` must name the same path as another option."""
        key = layer.id()
        if key not in self.copies:
            self.copies[key] = path_of(layer, self.context)
        return self.copies[key]

    def words_of(self, row: Row) -> list[str]:
        name, flag = row["name"], flag_of(row["name"])
        if row["kind"] == "flag":
            return [flag] if self.read("Boolean", name) else []
        if row["value_name"] == "P|FILE":
            values = [self.point(name)] if self.has(name) else []
            values += self.paths(f"{name}_layer")
        elif takes_layers(row):
            values = self.paths(name, row["repeats"])
        elif not self.has(name):
            values = []
        else:
            values = [
                choices_of(row)[self.read("Enum", name)]
                if choices_of(row)
                else self.read("String", name)
            ]
        own = [
            f"--{option}={self.read('String', f'{name}_{option}')}"
            for option in ("classes", "factor")
            if name in CLASSED and self.has(f"{name}_{option}")
        ]
        return [word for value in values for word in (f"{flag}={value}", *own)] or own
