"""The figures of docs/speed.md: `python benchmarks/speed.py FOLDER`, a folder of Markdown.

It times `csc-lsp check` with each model, start-up included, beside fp32 BERT-base through
transformers on the same prose, start-up left out.
"""

import argparse
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from command import check
from documents import read_documents

from csc_core.chinese.store.hub import download_encoder
from csc_core.prose import extract
from csc_core.text.characters import HAN_CHARACTER

BATCH = 16


def sentences_in(folder: Path) -> list[str]:
    sources = read_documents(folder)
    passages = (prose.text for source in sources for prose in extract(source, "markdown"))
    pieces = (piece for passage in passages for piece in re.split("(?<=[。！？])", passage))
    return list(filter(HAN_CHARACTER.search, pieces))


def han_in(sentences: list[str]) -> int:
    return len(HAN_CHARACTER.findall("".join(sentences)))


def baseline(sentences: list[str], every: int, device: str) -> float:
    """Han a second, over one in `every` of the length-sorted batches."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = download_encoder()
    tokenizer = BertTokenizer.from_pretrained(folder)
    config = BertConfig(vocab_size=tokenizer.vocab_size)
    model = BertForMaskedLM.from_pretrained(folder, config=config).to(device).eval()
    ordered = sorted(sentences, key=lambda sentence: len(tokenizer.tokenize(sentence)))
    batches = [ordered[i : i + BATCH] for i in range(0, len(ordered), BATCH)][every // 2 :: every]
    start = time.perf_counter()
    with torch.inference_mode():
        for batch in batches:
            tokens = tokenizer(
                batch, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            model(**tokens.to(device)).logits.argmax(-1).tolist()
    return sum(map(han_in, batches)) / (time.perf_counter() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="+", default=["small", "base"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1, help="sample the baseline's batches")
    args = parser.parse_args()
    sentences = sentences_in(args.folder)
    # In a process of its own, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        usual = pool.submit(baseline, sentences, args.every, args.device).result()
    han = han_in(sentences)
    print(f"{han:,} Han; baseline: {usual:,.0f} Han/s")
    for model in args.models:
        _, seconds, _, memory = check(args.folder, "--model", model, "--device", args.device)
        rate = han / seconds
        print(f"{model}: {seconds:.1f} s, {rate:,.0f} Han/s, {rate / usual:.1f}x, {memory:.0f} MB")
