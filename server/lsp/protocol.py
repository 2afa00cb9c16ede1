"""pygls' protocol, with its faults mended and the process's end in our hands."""

import json
import os
import re
import sys
from collections.abc import Generator
from contextlib import suppress
from enum import Enum, EnumType
from typing import Any, BinaryIO, NoReturn

from cattrs import Converter
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method

from csc_core.errors import describe_crash

# pygls' own documents put edits on the wrong line, so it keeps none: these go to our handlers.
_DOCUMENT_SYNC = (
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    lsp.NOTEBOOK_DOCUMENT_DID_OPEN,
    lsp.NOTEBOOK_DOCUMENT_DID_CHANGE,
    lsp.NOTEBOOK_DOCUMENT_DID_CLOSE,
)
_LENGTH = re.compile(rb"content-length:\s*(\d+)", re.IGNORECASE)


class InvalidMessage(Exception):
    """The client sent something that is not LSP. The text of this holds none of the message."""


def read_body(stream: BinaryIO) -> bytes | None:
    """Wait for the next message; None at the end of input. As in HTTP, headers have any case."""
    length = None
    for line in stream:
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif length is not None and line.isspace():
            return stream.read(length)
    return None


def message_converter() -> Converter:
    def member(value: object, kind: type[Enum]) -> object:
        """LSP asks that a value from a later version be kept, and not fail its message."""
        return next((known for known in kind if known.value == value), value)

    def string(value: object, kind: type[str]) -> str:
        """cattrs would read null as the text "None"."""
        if not isinstance(value, str):
            raise TypeError("expected a string")
        return kind(value)

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(str, string)
    for kind in vars(lsp).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, member)
    return converter


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in _DOCUMENT_SYNC:
            del self.fm.builtin_features[method]

    @lsp_method(lsp.EXIT)
    def lsp_exit(self, *args: object) -> NoReturn:
        """End the process at once. A normal exit would wait for the model or for a download."""
        os._exit(0 if self._shutdown else 1)

    @lsp_method(lsp.WORKSPACE_EXECUTE_COMMAND)
    def lsp_workspace__execute_command(
        self, params: lsp.ExecuteCommandParams
    ) -> Generator[Any, Any, Any]:
        params.arguments = params.arguments or []  # pygls checks them only if there is a list
        return (yield from super().lsp_workspace__execute_command(params))

    def receive(self, body: bytes) -> None:
        """Answer every request, including those that pygls drops in silence."""
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, lsp.ErrorCodes.ParseError, "not JSON")
            return
        if not isinstance(message, dict) or message.get("jsonrpc") != self.VERSION:
            self._refuse(None, lsp.ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 message")
            return
        method = message.get("method")
        if refusal := method is not None and self._refusal(str(method), "id" in message):
            if "id" in message:
                self._refuse(message["id"], *refusal)
            return
        try:
            structured = self.structure_message(message)
        except JsonRpcException:
            if method is None or "id" not in message:
                raise InvalidMessage(f"invalid {method or 'response'} from the editor") from None
            self._refuse(message["id"], lsp.ErrorCodes.InvalidParams, f"invalid params of {method}")
        else:
            self.handle_message(structured)

    def _refuse(self, request_id: int | str | None, code: lsp.ErrorCodes, reason: str) -> None:
        error = {"code": code.value, "message": reason}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error})

    def _refusal(self, method: str, is_request: bool) -> tuple[lsp.ErrorCodes, str] | None:
        if method == lsp.EXIT:
            return None
        if self._shutdown:
            return lsp.ErrorCodes.InvalidRequest, "the server is shutting down"
        if self._workspace is None and method != lsp.INITIALIZE:
            return lsp.ErrorCodes.ServerNotInitialized, "initialize comes first"
        if self._workspace is not None and method == lsp.INITIALIZE:
            return lsp.ErrorCodes.InvalidRequest, "the server is already initialized"
        if method not in (*self.fm.features, *self.fm.builtin_features, lsp.CANCEL_REQUEST):
            return lsp.ErrorCodes.MethodNotFound, f"unknown method {method}"
        if is_request and self.get_result_type(method) is None:
            return lsp.ErrorCodes.InvalidRequest, f"{method} is a notification"
        return None

    def _execute_handler(self, msg_id: int | str, *args: Any, **kwargs: Any) -> None:
        """pygls keeps the future of every notification for ever; let go of it when it is done."""
        super()._execute_handler(msg_id, *args, **kwargs)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: lsp.ResponseError | None = None
    ) -> None:
        """Editors log errors, and pygls would put a crash's message, which may quote text, in."""
        if error and error.code == lsp.ErrorCodes.InternalError and (crash := sys.exception()):
            error = lsp.ResponseError(error.code, f"internal error: {describe_crash(crash)}")
        super()._send_response(msg_id, result, error)

    def _send_data(self, data: Any) -> None:
        with suppress(BrokenPipeError):
            super()._send_data(data)
            return
        self.lsp_exit()
