"""Runs a network, in batches that fit its device, and asks it again about single edits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.pointer import PointerNetwork
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import MOST_NEW, Edit, Edits
from csc_core.chinese.text.symbols import MASK

CONTEXT = 16  # symbols on each side of an edit when the encoder is asked again
_GPU_BATCH_TOKENS = 8000


class Reader:
    def __init__(self, network: PointerNetwork) -> None:
        self.network, self.device = network, network.gate.weight.device
        on_cpu = self.device.type == "cpu"
        self.batch_tokens = network.encoder.cpu_batch_tokens if on_cpu else _GPU_BATCH_TOKENS

    def batches(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        for batch in batches(sentences, self.batch_tokens):
            yield [sentences[i] for i in batch]

    @contextmanager
    def pausing(self, pause: Callable[[], None]) -> Iterator[None]:
        """Call `pause` before each slow step of the encoder. It can end a batch by raising."""
        with ExitStack() as hooks:
            for step in self.network.encoder.slow_steps():
                hooks.enter_context(step.register_forward_pre_hook(lambda *_: pause()))
            yield

    def unmask(self, edits: Edits) -> list[Floats]:
        """Log probabilities of what stands where each edit hides: (masks, symbols)."""
        texts: list[str] = []
        found: dict[str, Floats] = {}
        for sentence, edit in edits:
            masks = min(len(edit.new) or edit.end - edit.start or 1, MOST_NEW)
            texts.append(window(sentence, edit._replace(new=chr(MASK) * masks))[0])
        for group in self.batches(list(dict.fromkeys(texts))):
            scores = self.network.read_hidden(padded_ids(group).to(self.device)).cpu()
            parts = scores.split([text.count(chr(MASK)) for text in group])
            found |= {text: part.numpy() for text, part in zip(group, parts, strict=True)}
        return [found[text] for text in texts]


def window(sentence: str, edit: Edit) -> tuple[str, int]:
    """The sentence round an edit, with the edit made, and where in that the edit starts."""
    left = sentence[max(edit.start - CONTEXT, 0) : edit.start]
    return left + edit.new + sentence[edit.end : edit.end + CONTEXT], len(left)
