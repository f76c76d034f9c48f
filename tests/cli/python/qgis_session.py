"""Runs algorithms under QGIS, with the plugin from its zip: qgis_session.py ZIP JOBS.json.

Each job is a name, parameters, and perhaps True to cancel at the first progress. Prints JSON.
"""

import json
import os
import sys
import zipfile

from qgis.core import QgsApplication, QgsFeature, QgsGeometry, QgsProcessingContext
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsProject, QgsVectorLayer


class Feedback(QgsProcessingFeedback):
    def __init__(self, cancels):
        super().__init__()
        self.said, self.shares = [], []
        self.progressChanged.connect(self.shares.append)
        if cancels:
            self.progressChanged.connect(self.cancel)

    def pushConsoleInfo(self, text):
        self.said.append(text)

    pushWarning = pushConsoleInfo


def add_scratch_layer():
    """One that exists only in the project, in another CRS, and is filtered."""
    layer = QgsVectorLayer("Polygon?crs=EPSG:3857&field=fid:string", "fenced off", "memory")
    for name, y in (("near", 4390000), ("far", 4384000)):
        feature = QgsFeature(layer.fields())
        feature.setAttributes([name])
        corners = f"-9398000 {y},-9390000 {y},-9390000 {y + 900},-9398000 {y + 900},-9398000 {y}"
        feature.setGeometry(QgsGeometry.fromWkt(f"POLYGON(({corners}))"))
        layer.dataProvider().addFeatures([feature])
    layer.setSubsetString("fid = 'near'")
    QgsProject.instance().addMapLayer(layer)


def run(name, parameters, cancels=False):
    import processing

    feedback, context = Feedback(cancels), QgsProcessingContext()
    context.setProject(QgsProject.instance())
    before = set(QgsProject.instance().mapLayers())
    try:
        processing.runAndLoadResults(f"switchback:{name}", parameters, feedback, context)
    except QgsProcessingException as error:
        return {"error": str(error)}
    layers = [one for key, one in QgsProject.instance().mapLayers().items() if key not in before]
    styles = sorted(style_of(layer) for layer in layers)
    return {"said": feedback.said, "shares": feedback.shares, "styles": styles}


def style_of(layer):
    renderer = layer.renderer()
    if not isinstance(layer, QgsVectorLayer):
        return renderer.type()
    return renderer.symbol().symbolLayers()[-1].color().name() if renderer else "table"


def main(package, jobs):
    application = QgsApplication([], False, "profile")
    application.initQgis()
    zipfile.ZipFile(package).extractall("plugins")
    sys.path += ["plugins", f"{application.pkgDataPath()}/python/plugins"]
    from processing.core.Processing import Processing
    from switchback_qgis import classFactory

    Processing.initialize()
    plugin = classFactory(None)
    plugin.initProcessing()
    add_scratch_layer()
    print(json.dumps([run(*job) for job in json.loads(jobs)]), flush=True)
    plugin.unload()
    os._exit(0)  # QGIS crashes while Python takes it apart.


if __name__ == "__main__":
    main(*sys.argv[1:])
