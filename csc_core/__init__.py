"""Finds wrong Chinese characters and confused words in documents."""

from csc_core.engine import Engine
from csc_core.errors import CheckError, CscError, ModelError
from csc_core.finding import Finding
from csc_core.rules import Rule, Severity
from csc_core.settings import Settings

__all__ = [
    "CheckError",
    "CscError",
    "Engine",
    "Finding",
    "ModelError",
    "Rule",
    "Settings",
    "Severity",
]
