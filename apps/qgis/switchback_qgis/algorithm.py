"""One command as a Processing algorithm."""

import os
import re
from html import escape
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingParameterRasterLayer,
)

from . import program
from .inputs import LEFT_OUT, Values, flag_of, help_of, parameters_of, title_of
from .outputs import OUTPUTS, Styler


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, command: dict[str, Any]) -> None:
        super().__init__()
        self.command = command
        self.rows = [
            row
            for row in command["options"]
            if row["kind"] != "output" and row["name"] not in LEFT_OUT
        ]
        self.outputs = OUTPUTS[command["name"]]

    def createInstance(self) -> "Algorithm":
        return Algorithm(self.command)

    def name(self) -> str:
        return str(self.command["name"])

    def displayName(self) -> str:
        return (
            f"{title_of(self.name())}: {self.command['help'][0].lower()}{self.command['help'][1:]}"
        )

    def shortHelpString(self) -> str:
        rows = (f"<b>{title_of(row['name'])}</b>: {escape(help_of(row))}" for row in self.rows)
        return "\n".join(["Quantities take units, as in 12%, 100m or 2h.", *rows])

    def initAlgorithm(self, _: Any = None) -> None:
        self.addParameter(QgsProcessingParameterRasterLayer("dem", "Elevation", optional=True))
        for row in self.rows:
            for parameter in parameters_of(row):
                self.addParameter(parameter)
        for index, output in enumerate(self.outputs):
            self.addParameter(output.parameter(index == 0))

    def canExecute(self) -> tuple[bool, str]:
        return (True, "") if program.find_program() else (False, program.MISSING)

    def prepareAlgorithm(self, parameters: dict[str, Any], context: Any, _: Any) -> bool:
        """This runs on the main thread, where layers may be read. QGIS would lose its errors."""
        self.words: list[str] | QgsProcessingException
        try:
            self.words = self.words_for(parameters, context)
        except QgsProcessingException as error:
            self.words = error
        return True

    def words_for(self, parameters: dict[str, Any], context: Any) -> list[str]:
        grid = self.parameterAsLayer(parameters, "dem", context) or self.parameterAsLayer(
            parameters, "cost", context
        )
        if grid is None:
            raise QgsProcessingException("Choose an elevation layer, or a cost raster.")
        values = Values(self, parameters, context, grid.crs())
        words = [self.name(), *values.paths("dem")]
        for row in self.rows:
            words += values.words_of(row)
        self.files_read = [path for path in values.files_read if os.path.exists(path)]
        if (
            not values.has("dem_crs")
            and grid.crs().isValid()
            and grid.crs() != grid.dataProvider().crs()
        ):
            words.append(f"--dem-crs={grid.crs().toWkt()}")
        return words

    def check_destination(self, path: str) -> None:
        """The program reads copies of the vector layers, so it cannot protect them itself."""
        if re.match(r"\w{2,}:", path):
            raise QgsProcessingException("Results go to files of their own; choose Save to File.")
        if os.path.exists(path) and any(os.path.samefile(path, one) for one in self.files_read):
            raise QgsProcessingException(f"{path}: is an input; choose another name.")

    def processAlgorithm(
        self, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> dict[str, Any]:
        if isinstance(self.words, QgsProcessingException):
            raise self.words
        paths = {}
        words = list(self.words)
        for output in self.outputs:
            if parameters.get(output.name):
                is_layer = output.extension in ("gpkg", "tif")
                read = self.parameterAsOutputLayer if is_layer else self.parameterAsFileOutput
                paths[output.name] = read(parameters, output.name, context)
                self.check_destination(paths[output.name])
                words.append(f"{flag_of(output.option)}={paths[output.name]}")
        if not paths:
            raise QgsProcessingException("Choose an output.")
        if not program.run(words, feedback):
            context.setLayersToLoadOnCompletion({})
            return {}
        for output in self.outputs:
            path = paths.get(output.name)
            if path and output.extension == "csv" and context.project():
                details = QgsProcessingContext.LayerDetails(
                    output.title, context.project(), output.name
                )
                context.addLayerToLoadOnCompletion(path, details)
            elif path and context.willLoadLayerOnCompletion(path):
                context.layerToLoadOnCompletionDetails(path).setPostProcessor(Styler())
        return paths
