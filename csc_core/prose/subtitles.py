"""SubRip and WebVTT, and SubStation Alpha: the text of each cue."""

import re

from csc_core.prose.collector import Collector
from csc_core.prose.lines import add_lines, line_spans

_TIMING = r"[ \t]*+[\d:.,]++[ \t]*+-->.*"
_CUE = re.compile(rf"^{_TIMING}((?:\n(?!(?:\d+[ \t]*\n)?{_TIMING})[^\S\n]*+\S.*)++)", re.MULTILINE)
_TAGS = r"(?P<drop><rt>[^<]*+|</?[A-Za-z0-9][^<>]*+>?|\{\\[^{}]*+\}?)|&#?\w{1,31};|\\[Nnh]"

_EVENT = re.compile(r"^(?:(Dialogue|Comment|Format):|;).*", re.MULTILINE)
_FIELDS_BEFORE_TEXT = 9  # unless a Format line says otherwise
_OVERRIDE = re.compile(r"\{[^{}]*+\}?|\\[Nnh]")


def read_subtitles(out: Collector) -> None:
    out.mask(_TAGS)
    for cue in _CUE.finditer(out.source):
        add_lines(out, line_spans(out.source, *cue.span(1)))


def read_substation(out: Collector) -> None:
    fields = _FIELDS_BEFORE_TEXT
    for event in _EVENT.finditer(out.source):
        if event[1] == "Format":
            fields = event[0].count(",") if event[0].rstrip().endswith("Text") else fields
        elif not event[1]:
            out.comment(*event.span())
        elif len(parts := event[0].split(",", fields)) > fields:
            text = event.end() - len(parts[-1]), event.end()
            if event[1] == "Comment":
                out.comment(*text)
            else:
                _add_dialogue(out, *text)


def _add_dialogue(out: Collector, start: int, end: int) -> None:
    for override in _OVERRIDE.finditer(out.source, start, end):
        out.text(start, override.start())
        if override[0].startswith("\\"):
            out.stand_in(" ")
        elif not override[0].startswith("{\\"):
            out.comment(*override.span())
        start = override.end()
    out.text(start, end)
    out.end()
