"""Argparse's help, laid out by columns: it counts characters, and a Chinese one takes two."""

from argparse import HelpFormatter
from typing import Any

from csc_core.catalogue import _


class HelpLayout(HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        from wcwidth import wrap

        return wrap(" ".join(text.split()), width, break_on_hyphens=False)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        if prefix is not None:
            return super()._format_usage(usage, actions, groups, prefix)
        from wcwidth import wcswidth

        prefix = _("usage: ")
        as_wide = "u" * wcswidth(prefix)
        return super()._format_usage(usage, actions, groups, as_wide).replace(as_wide, prefix, 1)
