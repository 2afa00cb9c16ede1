"""Every source of evidence. A refit uses the features of all that are listed here."""

from typing import Any

from csc_core.chinese.evidence import network, wording
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.evidence.evidence import Cost, Source
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.network import FirstPass

ON_SIGHT: tuple[Source[FirstPass], ...] = (
    Source("network", Cost.FIRST_PASS, network.first_view),
    Source("counts and words", Cost.FIRST_PASS, wording.usualness),
    Source("grammar", Cost.FIRST_PASS, wording.grammar),
    Source("likeness", Cost.FIRST_PASS, wording.likeness),
    Source("setting", Cost.FIRST_PASS, wording.setting),
)
ON_ASKING: tuple[Source[Reader], ...] = (
    Source("hidden place", Cost.HIDING, network.hide),
    Source("mended text", Cost.REREADING, network.reread),
)
IN_DOCUMENT: tuple[Source[DocumentEvidence], ...] = (
    Source("document", Cost.DOCUMENT, DocumentEvidence.features),
)
_ALL: tuple[Source[Any], ...] = (*ON_SIGHT, *ON_ASKING, *IN_DOCUMENT)
COSTS = {source.name: source.cost for source in _ALL}
