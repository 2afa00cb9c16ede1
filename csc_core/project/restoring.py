"""Undo `disable_rule`, keeping whatever else has been written since."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project.settings_files import PYPROJECT_FILE
from csc_core.text.lines import LINE_END, line_end_of
from csc_core.text_file import update_text


def restore_rule(file: Path, rule: str, *, is_new: bool) -> None:
    """Take `rule` out of the file's `disable`. A file that `is_new` goes if nothing is left."""
    import tomlkit

    def without_rule(text: str) -> str:
        try:
            document: Any = tomlkit.parse(LINE_END.sub("\n", text))
        except ValueError as error:
            raise CscError(_("{file}: not valid TOML: {error}", file=file, error=error)) from error
        table = document.get("tool", {}).get("csc", {}) if file.name == PYPROJECT_FILE else document
        disabled = table.get("disable")
        if not isinstance(disabled, list) or rule not in disabled:
            return text
        disabled.remove(rule)
        if not disabled:
            del table["disable"]
        return tomlkit.dumps(document).replace("\n", line_end_of(text))

    update_text(file, without_rule)
    with suppress(OSError):
        if is_new and file.stat().st_size == 0:
            file.unlink()
