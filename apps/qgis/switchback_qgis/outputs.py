"""The results that each command offers, and how they look when they are loaded."""

from typing import Any, NamedTuple

from qgis.core import (
    QgsColorRampShader,
    QgsFillSymbol,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsLineSymbol,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterVectorDestination,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
    QgsSingleSymbolRenderer,
    QgsWkbTypes,
)
from qgis.PyQt.QtGui import QColor


class Output(NamedTuple):
    """The first of a command's is made by default."""

    name: str
    title: str
    extension: str
    option: str = "output"

    def parameter(self, is_default: bool) -> Any:
        kinds = {
            "gpkg": QgsProcessingParameterVectorDestination,
            "tif": QgsProcessingParameterRasterDestination,
        }
        how = {"optional": True, "createByDefault": is_default}
        if self.extension in kinds:
            return kinds[self.extension](self.name, self.title, **how)
        files = f"{self.extension.upper()} files (*.{self.extension})"
        return QgsProcessingParameterFileDestination(self.name, self.title, files, **how)


PAGE = Output("PAGE", "3D page", "html")
PICTURES = [Output("MAP", "Map picture", "png"), Output("PRINT", "Map to print", "pdf"), PAGE]
OUTPUTS = {
    "route": [
        Output("OUTPUT", "Route", "gpkg"),
        Output("RUNS", "Runs through each cell", "tif"),
        *PICTURES,
    ],
    "measure": [Output("OUTPUT", "Measured line", "gpkg"), *PICTURES],
    "surface": [
        Output("OUTPUT", "Cost surface", "tif"),
        Output("ISOCHRONES", "Isochrones", "gpkg"),
        Output("CATCHMENTS", "Catchments", "gpkg", "nearest"),
        Output("COVERAGE", "Coverage table", "csv"),
        *PICTURES,
    ],
    "corridor": [
        Output("OUTPUT", "Corridor", "tif"),
        Output("OUTLINE", "Corridor outline", "gpkg"),
        *PICTURES,
    ],
    "matrix": [
        Output("OUTPUT", "Cost matrix", "csv"),
        Output("ROUTES", "Routes", "gpkg", "routes"),
    ],
    "network": [
        Output("OUTPUT", "Network", "gpkg"),
        Output("DENSITY", "Route density", "tif"),
        Output("LINKS", "Table of links", "csv"),
        *PICTURES,
    ],
    "design": [
        Output("OUTPUT", "Design", "gpkg"),
        Output("SHEETS", "Drawings", "pdf"),
        Output("LANDXML", "LandXML", "xml"),
        Output("STAKES", "Stakes", "csv"),
        Output("CURVES", "Curves", "csv", "curves"),
        PAGE,
    ],
}
COLORS = ["#fff078", "#faa446", "#de5464", "#8c328c", "#302478"]


def style_raster(layer: Any) -> None:
    """A count has no nodata, so its zeros are left clear, and its colours go by the logarithm."""
    provider = layer.dataProvider()
    figures = provider.bandStatistics(1)
    is_count = not provider.sourceHasNoDataValue(1)
    low, high = 1 if is_count else figures.minimumValue, figures.maximumValue
    shares = [index / (len(COLORS) - 1) for index in range(len(COLORS))]
    values = [high**share if is_count else low + (high - low) * share for share in shares]
    stops = [QgsGradientStop(share, QColor(color)) for share, color in zip(shares, COLORS)]
    ramp = QgsGradientColorRamp(QColor(COLORS[0]), QColor(COLORS[-1]), False, stops[1:-1])
    colors = QgsColorRampShader(low, high, ramp)
    item = QgsColorRampShader.ColorRampItem
    items = [item(value, QColor(color), f"{value:.4g}") for value, color in zip(values, COLORS)]
    colors.setColorRampItemList([item(0, QColor(0, 0, 0, 0), "0")] * is_count + items)
    shader = QgsRasterShader(low, high)
    shader.setRasterShaderFunction(colors)
    renderer = QgsSingleBandPseudoColorRenderer(provider, 1, shader)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    renderer.setOpacity(0.9 if is_count else 0.65)
    layer.setRenderer(renderer)


def style_vectors(layer: Any) -> None:
    if layer.geometryType() == QgsWkbTypes.GeometryType.LineGeometry:
        ends = {"capstyle": "round", "joinstyle": "round"}
        symbol = QgsLineSymbol.createSimple({"color": "white", "width": "1.4", **ends})
        core = QgsLineSymbol.createSimple({"color": "#d01c38", "width": "0.7", **ends})
        symbol.appendSymbolLayer(core.symbolLayer(0).clone())
    elif layer.geometryType() == QgsWkbTypes.GeometryType.PolygonGeometry:
        symbol = QgsFillSymbol.createSimple(
            {"color": "140,80,180,60", "outline_color": "#5a2d82", "outline_width": "0.5"}
        )
    else:
        return
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))


class Styler(QgsProcessingLayerPostProcessorInterface):
    """QGIS holds no reference to the Python side of one, so the class does until it has run."""

    waiting: list["Styler"] = []

    def __init__(self) -> None:
        super().__init__()
        self.waiting.append(self)

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        (style_raster if isinstance(layer, QgsRasterLayer) else style_vectors)(layer)
        layer.triggerRepaint()
        self.waiting.remove(self)
