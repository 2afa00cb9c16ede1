"""pygls' protocol, with its faults mended and the process's end in our hands."""

import json
import os
import re
import sys
from collections.abc import Callable, Generator
from enum import Enum, EnumType
from typing import Any, BinaryIO, NoReturn

from cattrs import Converter
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method

from csc_core.catalogue import _
from csc_core.errors import describe_crash

# pygls' own documents put edits on the wrong line, and each of its handlers leaks a future for
# every notification. So the frequent ones go straight to our handlers, or nowhere.
_NOT_FOR_PYGLS = (
    lsp.SET_TRACE,
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    lsp.NOTEBOOK_DOCUMENT_DID_OPEN,
    lsp.NOTEBOOK_DOCUMENT_DID_CHANGE,
    lsp.NOTEBOOK_DOCUMENT_DID_CLOSE,
)
_LENGTH = re.compile(rb"content-length:\s*(\d+)", re.IGNORECASE)


class InvalidMessage(Exception):
    """The client sent something that is not LSP. Any text is for the user, and quotes none."""


def read_body(stream: BinaryIO) -> bytes | None:
    """Wait for the next message; None at the end of input. As in HTTP, headers have any case."""
    length = None
    for line in stream:
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif length is not None and line.isspace():
            return stream.read(length)
    return None


class Outbox:
    """Frames the messages for the editor, and ends the process if that is gone."""

    def __init__(self, stream: BinaryIO, end: Callable[[], NoReturn]) -> None:
        self._stream, self.close = stream, end

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
            self._stream.flush()
        except OSError:
            self.close()


def message_converter() -> Converter:
    def member(value: object, kind: type[Enum]) -> object:
        """LSP asks that a value from a later version be kept, and not fail its message."""
        return next((known for known in kind if known.value == value), value)

    def string(value: object, kind: type[str]) -> str:
        """cattrs would read null as the text "None"."""
        if not isinstance(value, str):
            raise TypeError("expected a string")
        return kind(value)

    def failure(error: lsp.ResponseError) -> dict[str, object]:
        """Editors log errors, and pygls would put a crash's message, which may quote text, in."""
        if error.code == lsp.ErrorCodes.InternalError and (crash := sys.exception()):
            return {"code": error.code, "message": f"internal error: {describe_crash(crash)}"}
        return {"code": error.code, "message": error.message}

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(str, string)
    converter.register_unstructure_hook(lsp.ResponseError, failure)
    for kind in vars(lsp).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, member)
    return converter


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self._has_begun = self._is_ending = False
        for method in _NOT_FOR_PYGLS:
            del self.fm.builtin_features[method]

    def connect(self, stdout: BinaryIO) -> None:
        self._outbox = Outbox(stdout, self.lsp_exit)
        self.set_writer(self._outbox, include_headers=False)

    @lsp_method(lsp.EXIT)
    def lsp_exit(self, *args: object) -> NoReturn:
        """End the process at once. A normal exit would wait for the model or for a download."""
        os._exit(0 if self._is_ending else 1)

    @lsp_method(lsp.WORKSPACE_EXECUTE_COMMAND)
    def lsp_workspace__execute_command(
        self, params: lsp.ExecuteCommandParams
    ) -> Generator[Any, Any, Any]:
        params.arguments = params.arguments or []  # pygls checks them only if there is a list
        return (yield from super().lsp_workspace__execute_command(params))

    def cancellation(self) -> Callable[[], bool]:
        """For a command: whether its request has been cancelled. pygls lets it run on."""
        request = None if self.msg_id is None else self._request_futures.get(self.msg_id)
        return request.cancelled if request else lambda: True

    def receive(self, body: bytes) -> None:
        """Answer every request, including those that pygls drops in silence."""
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, lsp.ErrorCodes.ParseError, "not JSON")
            raise InvalidMessage from None
        if not isinstance(message, dict) or message.get("jsonrpc") != self.VERSION:
            self._refuse(None, lsp.ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 message")
            raise InvalidMessage
        method = message.get("method")
        if refusal := method is not None and self._refusal(str(method), "id" in message):
            if "id" in message:
                self._refuse(message["id"], *refusal)
            return
        try:
            structured = self.structure_message(message)
        except JsonRpcException:
            if method is None or "id" not in message:
                raise InvalidMessage(
                    _("invalid {what} from the editor", what=method or "response")
                ) from None
            self._refuse(message["id"], lsp.ErrorCodes.InvalidParams, f"invalid params of {method}")
        else:
            self._has_begun |= method == lsp.INITIALIZE
            self._is_ending |= method == lsp.SHUTDOWN
            self.handle_message(structured)

    def _refuse(self, request_id: int | str | None, code: lsp.ErrorCodes, reason: str) -> None:
        error = {"code": code.value, "message": reason}
        response = {"jsonrpc": self.VERSION, "id": request_id, "error": error}
        self._outbox.write(json.dumps(response).encode())

    def _refusal(self, method: str, is_request: bool) -> tuple[lsp.ErrorCodes, str] | None:
        if method == lsp.EXIT:
            return None
        if self._is_ending:
            return lsp.ErrorCodes.InvalidRequest, "the server is shutting down"
        if not self._has_begun and method != lsp.INITIALIZE:
            return lsp.ErrorCodes.ServerNotInitialized, "initialize comes first"
        if self._has_begun and method == lsp.INITIALIZE:
            return lsp.ErrorCodes.InvalidRequest, "the server is already initialized"
        if method not in (*self.fm.features, *self.fm.builtin_features, lsp.CANCEL_REQUEST):
            return lsp.ErrorCodes.MethodNotFound, f"unknown method {method}"
        if is_request and self.get_result_type(method) is None:
            return lsp.ErrorCodes.InvalidRequest, f"{method} is a notification"
        return None
