"""Compile the translations whenever the package is built or installed."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileTranslations(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for catalogue in Path(self.root).glob("locale/*/*/*.po"):
            polib.pofile(catalogue).save_as_mofile(catalogue.with_suffix(".mo"))
