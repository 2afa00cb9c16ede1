"""The text that the commands for confusion sets and spelling learn from."""

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.progress import Bar


def training_text(inputs: Inputs) -> list[str]:
    """The passages of all the documents; raise CscError if any cannot be read."""
    texts = [
        text for document in inputs.documents(Bar(_("reading"))) for text in inputs.prose(document)
    ]
    if inputs.errors:
        raise CscError(_("nothing was trained, since some of the text could not be read"))
    return texts
