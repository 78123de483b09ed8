"""Adds what is missing to an agent's settings, and leaves the rest as it is."""

import json
import re
from pathlib import Path

from .turns import Json


def fill_in_toml(file: Path, tables: dict[str, Json]) -> None:
    """The table named "" holds the top-level keys."""
    file.parent.mkdir(parents=True, exist_ok=True)
    text = file.read_text() if file.exists() else ""
    for table, values in tables.items():
        lines = {key: f"{key} = {json.dumps(value)}\n" for key, value in values.items()}
        if not table:
            text = "".join(line for key, line in lines.items() if not re.search(rf"(?m)^{key} *=", text)) + text
        elif f"[{table}]" not in text:
            text += f"\n[{table}]\n" + "".join(lines.values())
    file.write_text(text)


def fill_in_json(file: Path, defaults: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    # Copilot CLI heads its file with comments on every run.
    settings = json.loads(re.sub(r"(?m)^//.*\n", "", file.read_text())) if file.exists() else {}
    filled = _filled(settings, defaults)
    if filled != settings:
        file.write_text(json.dumps(filled, indent=2) + "\n")


def _filled(settings: Json, defaults: Json) -> Json:
    filled = dict(settings)
    for key, value in defaults.items():
        if isinstance(value, dict) and isinstance(settings.get(key), dict):
            filled[key] = _filled(settings[key], value)
        else:
            filled.setdefault(key, value)
    return filled
