"""Which codec a file's bytes are in, with GBK and Big5 as Windows writes them."""

import codecs
import re

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.text.lines import LINE_END

BOM = "\ufeff"
# With Windows-1252 among them, source code with a few GB18030 comments is taken for it.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5")
# The detector scores the first 16 KB, where ASCII drowns the Chinese, so it is shown less of that.
_ASCII_RUN = re.compile(rb"([\t\n\r -~]{4})(?:[\t\n\r -~]{4})++")  # fours keep UTF-16 aligned
_LEAST_CONFIDENCE = 0.005  # two GB18030 characters score 0.009 or more; other encodings about 0
# A guess must be this many times as sure as the next, or this much surer.
_CLEAR_RATIO, _CLEAR_LEADS = 10, {"gb18030": 0.04, "big5hkscs": 0.1}
_EUROS = {"gbk": b"\x80", "gb18030": b"\x80", "big5hkscs": b"\xa3\xe1"}  # Python's codecs lack them
_GB2312_AND_UTF8 = re.compile(rb"(?:[\x01-\x7f]++|[\xc2-\xd7][\xa1-\xbf])*+")
_ALPHABETS = tuple(f"cp{page}" for page in range(1250, 1259))


def decoded(data: bytes, codec: str) -> str:
    """`data.decode(codec)`, with the € that Windows adds to its Chinese code pages."""
    if codec not in _EUROS:
        return data.decode(codec)
    codecs.register_error("csc-euro", _read_euro)
    return data.decode(codec, "csc-euro")


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError):
        euro = _EUROS[error.encoding]
        if error.object.startswith(euro, error.start):
            return "€", error.start + len(euro)
    raise error


def decoded_or_none(data: bytes, codec: str) -> str | None:
    try:
        return decoded(data, codec)
    except UnicodeError:
        return None


def exact_codec(encoding: str, data: bytes) -> str:
    """Name the codec that keeps the BOM and the byte order, so that saving keeps them too."""
    codec = codecs.lookup(encoding).name
    if codec in ("utf-16", "utf-32"):
        return codec + ("-be" if data.startswith(BOM.encode(f"{codec}-be")) else "-le")
    if codec in ("big5", "big5hkscs"):  # Hong Kong's additions only for a file that uses them
        return "big5hkscs" if decoded_or_none(data, "cp950") is None else "cp950"
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "gb2312": "gbk"}.get(codec, codec)


def first_fault(data: bytes, codec: str) -> str | None:
    """Say on which line `data` stops being text in `codec`, if it does."""
    try:
        decoded(data, codec)
    except UnicodeDecodeError as error:
        line = len(LINE_END.findall(data[: error.start].decode(codec, "replace"))) + 1
        return _(
            "line {line} is not valid {codec} (byte 0x{byte:02X})",
            line=line,
            codec=codec,
            byte=data[error.start],
        )
    return None


def detect(data: bytes, name: str) -> str:
    """Name the encoding of the file called `name`; raise CscError rather than guess."""
    import chardet

    if _is_gbk_that_passes_for_utf8(data):
        return "gb18030"
    best, *others = chardet.detect_all(
        _ASCII_RUN.sub(rb"\1", _without_euros(data)),
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_DETECTED,
        compat_names=False,
        no_match_encoding=None,
    )
    rival = others[0]["confidence"] if others else 0
    lead = _CLEAR_LEADS.get(best["encoding"] or "", 0)
    if best["confidence"] < min(_CLEAR_RATIO * rival, rival + lead):
        cause = _("not in UTF-8, and too short to tell whether it is in GB18030, Big5 or another")
    elif best["encoding"] is None or best["confidence"] < _LEAST_CONFIDENCE:
        cause = _("a binary file, or not in UTF-8, UTF-16, GB18030 or Big5")
        if b"\0" not in data and (fault := _likeliest_fault(data)):
            cause += f": {fault}"
    else:
        return best["encoding"]
    raise CscError(
        _(
            "{file}: {cause}; save it as UTF-8, or give --encoding on the command line",
            file=name,
            cause=cause,
        )
    )


def _is_gbk_that_passes_for_utf8(data: bytes) -> bool:
    """系统 in GBK is also the UTF-8 of two Greek signs, which no one alphabet holds together."""
    if not _GB2312_AND_UTF8.fullmatch(data):
        return False
    runs = set(re.findall(r"[^\0-\x7f]{2,}", data.decode()))
    return any(
        all(len(run.encode(alphabet, "ignore")) < len(run) for alphabet in _ALPHABETS)
        for run in runs
    )


def _without_euros(data: bytes) -> bytes:
    """The detector rules out GBK and Big5 at the first €."""
    if b"\0" in data or decoded_or_none(data, "utf-8") is not None:
        return data
    for codec in ("big5hkscs", "gb18030"):
        if _EUROS[codec] in data and "€" in (text := decoded_or_none(data, codec) or ""):
            return text.replace("€", " ").encode(codec)
    return data


def _likeliest_fault(data: bytes) -> str | None:
    """The first fault under the encoding that has the fewest."""
    faults = {c: data.decode(c, "replace").count("\ufffd") for c in ("utf-8", "gb18030", "cp950")}
    return first_fault(data, min(faults, key=faults.__getitem__)) or first_fault(data, "utf-8")
