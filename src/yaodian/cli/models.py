"""The options that give `collect`, `report` and `serve` the user's own models and word lists."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from yaodian.cli.keywords import WordLists
from yaodian.pipeline import Settings


def _option(meaning: str) -> Any:
    return typer.Option(metavar="FILE", help=meaning, rich_help_panel="Models")


@dataclass
class Models(WordLists):
    keyword_model: Annotated[Path | None, _option("A model from `train keywords`.")] = None
    classifier: Annotated[Path | None, _option("A model from `train classifier`.")] = None
    taxonomy: Annotated[Path | None, _option("Class names to file under, with no training.")] = None
    tech_model: Annotated[Path | None, _option("A classifier that has a technology class.")] = None
    tech_words: Annotated[Path | None, _option("Words that speak for technology.")] = None

    def settings(self) -> Settings:
        # The flag is on unless it is turned off, so only off can override what a library remembers.
        given = self.given()
        given["default_stop"] = None if self.default_stop else False
        return Settings.load(**given)
