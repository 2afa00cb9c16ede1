"""Keeps the references, titles and tables of reStructuredText whole."""

from csc_core.fixing.edits import Draft
from csc_core.fixing.emphasis import empty_emphasis
from csc_core.fixing.rst_layout import mend_layout
from csc_core.fixing.rst_references import mend_references


def mend_rst(draft: Draft, _file_name: str) -> Draft:
    return mend_layout(mend_references(draft.plus(empty_emphasis(draft))))
