"""Pretrained character embeddings for the LSTM network, as the paper has."""

from pathlib import Path

import torch

from csc_core.chinese.network.bert import BertEncoder
from csc_core.chinese.network.config import PRESETS
from csc_core.chinese.network.pointer import Encoder
from csc_core.chinese.tables.ngrams import shipped_counts
from csc_core.chinese.text.symbols import FIRST_HAN


@torch.no_grad()
def start_from_bert(encoder: Encoder, bert: Path) -> None:
    """Take the principal components of BERT's Han embeddings, and the corpus's frequencies."""
    vectors = BertEncoder(PRESETS["base"], bert).output_embedding[FIRST_HAN:]
    common = vectors[:4000]
    axes = torch.linalg.svd(common - common.mean(0), full_matrices=False).Vh
    reduced = (vectors - common.mean(0)) @ axes[: encoder.output_embedding.shape[1]].T
    encoder.output_embedding[FIRST_HAN:] = 0.1 * reduced / reduced.std()
    counts = torch.from_numpy(shipped_counts().unigrams) + 1
    encoder.output_bias.copy_((counts / counts.sum()).log())
