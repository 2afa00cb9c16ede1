"""The settings of a check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from csc_core.finding import Rule

Sensitivity = Literal["low", "normal", "high"]


@dataclass(frozen=True, slots=True)
class Settings:
    sensitivity: Sensitivity = "normal"
    model: str = "auto"
    device: str = "auto"
    words: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    languages: tuple[str, ...] = ("en",)
    confusion_sets: tuple[tuple[str, ...], ...] = ()
    replace: Mapping[str, str] = field(default_factory=dict)
    dictionaries: Mapping[str, str] = field(default_factory=dict)  # language to Hunspell files
    root: Path | None = None  # not a key: the project's folder, whose .csc/ holds what it trained

    @property
    def rules(self) -> frozenset[Rule]:
        """The rules that are on."""
        on = set(Rule) - {Rule.PRONOUN} | {Rule(name) for name in self.enable}
        return frozenset(on - {Rule(name) for name in self.disable})
