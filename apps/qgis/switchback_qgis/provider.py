"""An algorithm for each command of the table that the zip was built with."""

import json
from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider

from .algorithm import Algorithm
from .program import SETTING


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "switchback"

    def name(self) -> str:
        return "Switchback"

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        label = "The switchback program, if it is not on the PATH"
        ProcessingConfig.addSetting(
            Setting(self.name(), SETTING, label, "", valuetype=Setting.FILE)
        )
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        for command in json.loads(Path(__file__).with_name("commands.json").read_text()):
            self.addAlgorithm(Algorithm(command))
