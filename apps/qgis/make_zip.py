"""Writes the plugin's zip, with the table of options of the library that is built."""

import json
import sys
import zipfile
from pathlib import Path

from switchback import _core

PLUGIN = Path(__file__).with_name("switchback_qgis")


def main(path: str) -> None:
    def described(row: _core.OptionInfo) -> dict[str, object]:
        fields = ("name", "value_name", "help", "fallback", "repeats")
        return {"kind": row.kind.name, **{field: getattr(row, field) for field in fields}}

    commands = [
        {
            "name": one.name,
            "help": one.help,
            "options": [*map(described, one.options + _core.study_options())],
        }
        for one in _core.commands()
        if one.options
    ]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for source in sorted(PLUGIN.glob("*.py")):
            archive.write(source, f"{PLUGIN.name}/{source.name}")
        metadata = (PLUGIN / "metadata.txt").read_text() + f"version={_core.version}\n"
        archive.writestr(f"{PLUGIN.name}/metadata.txt", metadata)
        archive.writestr(f"{PLUGIN.name}/commands.json", json.dumps(commands, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
