"""Runs the switchback program, which keeps its GDAL out of QGIS's process."""

import os
import re
import select
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException

from .inputs import in_dialog_terms

SETTING = "SWITCHBACK_PROGRAM"
MISSING = (
    "The switchback program was not found. On Linux, build it with scripts/build in Switchback's "
    "source, or install its conda package or .deb. Then put it on the PATH, or name it under "
    "Settings > Options > Processing > Providers > Switchback."
)
BAR = re.compile(r"\r\[[# ]+\] +(\d+)%")
CLEAR = "\r\x1b[K"


def find_program() -> str | None:
    return shutil.which(ProcessingConfig.getSetting(SETTING) or "switchback")


def output_of(process: "subprocess.Popen[bytes]", terminal: int, feedback: Any) -> Iterator[bytes]:
    """Until the program ends, which it is asked to if the user cancels."""
    while True:
        if feedback.isCanceled():
            process.terminate()
        if select.select([terminal], [], [], 0.1)[0]:
            try:
                yield os.read(terminal, 1 << 16)
            except OSError:  # The other side is closed.
                return


def run(words: list[str], feedback: Any) -> bool:
    """False if it was cancelled. It shows its progress only on a terminal, so it gets one."""
    program = find_program()
    if program is None:
        raise QgsProcessingException(MISSING)
    command = [program, *words]
    feedback.pushCommandInfo(shlex.join(command))
    terminal, its_side = os.openpty()
    said: list[str] = []
    unfinished = ""
    try:
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=its_side
        ) as process:
            os.close(its_side)
            for chunk in output_of(process, terminal, feedback):
                unfinished += chunk.decode("latin-1")
                for percent in BAR.findall(unfinished):
                    feedback.setProgress(float(percent))
                *lines, unfinished = BAR.sub("", unfinished).replace(CLEAR, "").split("\r\n")
                for line in lines:
                    said.append(in_dialog_terms(line.encode("latin-1").decode(errors="replace")))
                    (
                        feedback.pushWarning
                        if line.startswith("Note:")
                        else feedback.pushConsoleInfo
                    )(said[-1])
    finally:
        os.close(terminal)
    if feedback.isCanceled():
        return False
    failure = [
        line.removeprefix("switchback: ") for line in said if line.startswith("switchback: ")
    ]
    if failure or process.returncode not in (0, 1):  # A batch with some routes missing gives 1.
        raise QgsProcessingException(
            failure[0] if failure else f"switchback ended with status {process.returncode}"
        )
    return True
