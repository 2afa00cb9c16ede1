"""SubRip and WebVTT: the lines that follow a cue's timing."""

import re

from csc_core.prose.collector import Collector
from csc_core.prose.lines import add_lines, line_spans

_TIMING = r"[ \t]*+[\d:.,]++[ \t]*+-->.*"
_CUE = re.compile(rf"^{_TIMING}((?:\n(?!(?:\d+[ \t]*\n)?{_TIMING})[^\S\n]*+\S.*)++)", re.MULTILINE)
_TAGS = r"(?P<drop><rt>[^<]*+|</?[A-Za-z0-9][^<>]*+>?|\{\\[^{}]*+\}?)|&#?\w{1,31};|\\[Nnh]"


def read_subtitles(out: Collector) -> None:
    out.mask(_TAGS)
    for cue in _CUE.finditer(out.source):
        add_lines(out, line_spans(out.source, *cue.span(1)))
