"""The zip of XML parts that a Word file is."""

import re
import zlib
from collections.abc import Mapping
from copy import copy
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from csc_core.catalogue import N_, _
from csc_core.errors import CscError
from csc_core.text_file import MAX_BYTES, require_small

Element = etree._Element

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_MOST_UNPACKED = 4 * MAX_BYTES  # all parts; those with text may take MAX_BYTES
_MOST_TAGS = 3_000_000  # a parsed one takes some 200 bytes
_ORDER = ("main", "document", "footnotes", "endnotes", "header", "footer")
_TYPE = re.compile(
    r"(?:wordprocessingml|ms-word)\.(?:.*\.)?(main|(?:foot|end)notes|header|footer)\+"
)
_NAME = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_BOMB = N_("too large once unpacked, like a zip bomb")


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        require_small(data, name)
        self._name = name
        if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise self._refusal(_("encrypted; save a copy without a password"))
        if data.startswith((_COMPOUND_FILE, b"{\\rtf")):
            raise self._refusal(_("in the old .doc format; save it as .docx"))
        try:
            self._zip = ZipFile(BytesIO(data))
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise self._refusal(_("not a Word file, or a damaged one; save it as .docx")) from error
        entries = self._zip.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise self._refusal(_("encrypted; save a copy without a password"))
        if sum(entry.file_size for entry in entries) > _MOST_UNPACKED:
            raise self._refusal(_(_BOMB))

    def text_parts(self) -> dict[str, Element]:
        """The body, the notes, the headers and the footers, by name and in that order."""
        names = set(self._zip.namelist())
        kinds = {name: match[1] for name in names if (match := _NAME.fullmatch(name))}
        for entry in self._parsed(names & {"[Content_Types].xml"}).values():
            for override in entry.iterchildren("{*}Override"):
                name = override.get("PartName", "").lstrip("/")
                if name in names and (match := _TYPE.search(override.get("ContentType", ""))):
                    kinds[name] = match[1]
        if not {"main", "document"} & set(kinds.values()):
            raise self._refusal(_("not a Word file: it holds no document"))
        parts = self._parsed(set(kinds))
        order = sorted(kinds, key=lambda name: (_ORDER.index(kinds[name]), len(name), name))
        return {name: parts[name] for name in order}

    def with_parts(self, parts: Mapping[str, Element]) -> bytes:
        """The file, with these parts in the place of their namesakes."""
        data = BytesIO()
        with ZipFile(data, "w") as out:
            for entry in self._zip.infolist():
                if entry.filename in parts:
                    tree = parts[entry.filename].getroottree()
                    content = etree.tostring(tree, encoding="UTF-8", standalone=True)
                else:
                    content = self._read(entry)
                out.writestr(copy(entry), content)
        return data.getvalue()

    def _parsed(self, names: set[str]) -> dict[str, Element]:
        entries = [self._zip.getinfo(name) for name in names]
        if sum(entry.file_size for entry in entries) > MAX_BYTES:
            raise self._refusal(_(_BOMB))
        contents = {entry.filename: self._read(entry) for entry in entries}
        if sum(content.count(b"<") for content in contents.values()) > _MOST_TAGS:
            raise self._refusal(_(_BOMB))
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        try:
            parts = {name: etree.fromstring(content, parser) for name, content in contents.items()}
        except etree.XMLSyntaxError as error:
            raise self._refusal(_("damaged: its XML is not valid")) from error
        if any(part.getroottree().docinfo.internalDTD is not None for part in parts.values()):
            raise self._refusal(_("not a Word file: its XML declares a document type"))
        return parts

    def _read(self, entry: ZipInfo) -> bytes:
        """Unpack no more than the entry claims to hold, which only deflate lets us do."""
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self._refusal(_("not packed as Word packs a file"))
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
            raise self._refusal(
                _("damaged: {part} cannot be unpacked", part=entry.filename)
            ) from error

    def _refusal(self, cause: str) -> CscError:
        return CscError(f"{self._name}: {cause}")
