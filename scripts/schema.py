"""Writes the JSON schema of `shaderlens.toml`."""

import json
from pathlib import Path

from shaderlens.project.schema import SCHEMA

PATH = Path(__file__).resolve().parents[1] / "clients" / "vscode" / "shaderlens.schema.json"

if __name__ == "__main__":
    PATH.write_text(json.dumps(SCHEMA, indent=2) + "\n", encoding="utf-8")
