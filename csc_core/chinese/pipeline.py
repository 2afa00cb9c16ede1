"""The method: propose edits, weigh the evidence on each, and decide how likely each is right."""

from collections.abc import Mapping

from csc_core.chinese.decide.decision import Classifier, Gate, Gates
from csc_core.chinese.decide.skim import Skim
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.evidence.sources import IN_DOCUMENT, ON_ASKING, ON_SIGHT
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import Candidates
from csc_core.chinese.propose.network import read_and_propose
from csc_core.chinese.propose.proposers import PROPOSERS
from csc_core.chinese.tables.ngrams import Floats


def propose(reader: Reader, batch: Batch, probes: Mapping[int, Gate]) -> Evidence:
    """Counts propose, and then the network. With `probes`, what looks right is left unread."""
    proposed = {proposer: proposer(batch) for proposer in PROPOSERS}
    others, skim = Candidates.join(list(proposed.values())), None
    if probes:
        skim = Skim(probes, reader.network, batch, proposed)
        batch, others = batch.only(skim.rows), others.in_rows(skim.rows)
    if not batch.sentences:
        return Evidence()
    first = read_and_propose(reader, batch, others, skim)
    return Evidence(first.edits()).weighed(ON_SIGHT, first)


def verify(reader: Reader, evidence: Evidence, gates: Gates) -> Evidence:
    """Ask the network again, but before each question drop the edits that are not worth it."""
    evidence = gates.verify.passed(evidence)
    for source in ON_ASKING if reader.network.encoder.verifies else ():
        if gate := gates.before.get(source.cost):
            evidence = gate.passed(evidence)
        evidence = evidence.weighed([source], reader)
    return evidence


def in_context(evidence: Evidence, document: DocumentEvidence) -> Evidence:
    """All before this depends on a sentence and its hints alone, and so can be remembered."""
    return evidence.weighed(IN_DOCUMENT, document)


def decide(evidence: Evidence, document: DocumentEvidence, verdict: Classifier) -> Floats:
    """The probability that each edit is right."""
    return verdict.probabilities(in_context(evidence, document).features)
