"""What makes the models fast must not change what they find: skimming, lanes and precision."""

import random
import threading

import pytest
import torch

from csc_core.chinese.network import bert
from csc_core.chinese.network.device import pick_device
from csc_core.chinese.network.int8 import int8_is_fast
from csc_core.chinese.store.folders import load_model
from csc_core.errors import CscError

CLEAN = [
    f"{who}{then}。"
    for who in ("我们", "他们的团队", "住在附近的居民们", "这家公司新来的几位同事")
    for then in ("都很高兴", "已经完成了这项工作", "每天早上都会讨论当天需要解决的问题")
]
TYPOS = ["如果遇到问提，请联系我们。", "经过三个月的努力，我们己经完成了全部测试，下周就可以发布。"]


@pytest.fixture
def fresh():
    """Load a model with an empty cache, and take off the hooks that the test puts on it."""
    hooks = []

    def load(name, before_layer=None):
        model = load_model(name, "cpu")
        model._cache.clear()
        for layer in model.reader.network.encoder.layers if before_layer else ():
            hooks.append(layer.register_forward_pre_hook(lambda _, x: before_layer(len(x[0]))))
        return model

    threads = torch.get_num_threads()
    yield load
    torch.set_num_threads(threads)
    for hook in hooks:
        hook.remove()


def mends(model, sentences=(*CLEAN, *TYPOS), **options):
    scored = model.score(sentences, **options)
    return {(s, e): c for s in scored for c, e in scored[s] if c > model.thresholds["normal"]}


@pytest.mark.parametrize("name", ["small", "base"])
def test_skimming_keeps_the_plain_typos(fresh, name):
    whole, skimmed = (mends(fresh(name), skim=skim) for skim in (False, True))
    assert {sentence for sentence, _ in whole} == set(TYPOS)
    assert skimmed == pytest.approx(whole, abs=0.05)


@pytest.mark.parametrize("name", ["small", "base"])
def test_skimming_copes_with_scraps(fresh, name):
    rng, pieces = random.Random(0), ["问提", "己", "经", "的", "龘", "𠮷", "A", "0", "，", "好好"]
    model = fresh(name)
    for _ in range(25):
        scraps = [
            "".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(rng.randint(1, 3))
        ]
        for sentence, scored in model.score(scraps, skim=True).items():
            assert all(0 <= c <= 1 and 0 <= e.start <= e.end <= len(sentence) for c, e in scored)


def test_skimming_reads_far_less_of_clean_text(fresh):
    read = []
    model = fresh("base", read.append)
    model.score(CLEAN)
    whole = sum(read)
    model.score(CLEAN, skim=True)
    assert sum(read) - whole < whole / 2


def test_a_sentence_gets_the_same_result_alone_and_in_lanes(fresh, monkeypatch):
    torch.set_num_threads(2)
    workers, watchers = set(), set()
    model = fresh("base", lambda _: workers.add(threading.current_thread()))
    monkeypatch.setattr(model.reader, "batch_tokens", 100)
    together = mends(model, skim=True, progress=lambda *_: watchers.add(threading.current_thread()))
    assert len(workers) == 2 and watchers == {threading.current_thread()}
    alone = {k: c for s in TYPOS for k, c in mends(fresh("base"), [s], skim=True).items()}
    assert together == pytest.approx(alone, abs=0.02)
    assert torch.get_num_threads() == 2


@pytest.mark.parametrize("threads", [1, 2])
def test_a_check_is_given_up_in_mid_batch(fresh, threads):
    torch.set_num_threads(threads)
    read = []

    def progress(done, total):
        if read:
            raise TimeoutError

    model = fresh("base", read.append)
    with pytest.raises(TimeoutError):
        model.score([sentence * 3 for sentence in CLEAN], progress)
    assert len(read) < 12
    assert len(mends(model)) == len(TYPOS)


def test_batches_shrink_when_memory_runs_out(fresh, monkeypatch):
    room, sentences = 1000, [*TYPOS, *(f"{s}{i * '好'}" for s in CLEAN[5::3] for i in range(4))]

    def allocate(tokens):
        if tokens > room:
            raise torch.OutOfMemoryError

    torch.set_num_threads(1)
    model = fresh("base", allocate)
    monkeypatch.setattr(model.reader, "batch_tokens", 400)
    roomy, room = mends(model, sentences), 120
    assert mends(fresh("base"), sentences) == pytest.approx(roomy, abs=0.02)
    assert model.reader.batch_tokens < 400
    room = 0
    with pytest.raises(CscError, match="out of memory"):
        mends(fresh("base"))


def test_the_gpus_half_precision_agrees_with_the_cpus(fresh, monkeypatch):
    usual = mends(fresh("base"), TYPOS[:1], skim=True)
    monkeypatch.setattr(bert, "int8_is_fast", lambda _: False)
    monkeypatch.setattr(bert, "pick_precision", lambda *_, **__: torch.float16)
    halved = mends(load_model.__wrapped__("base", "cpu"), TYPOS[:1], skim=True)
    assert halved == pytest.approx(usual, abs=0.05) != {}


def test_a_missing_operator_means_a_slower_path(monkeypatch):
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert not int8_is_fast.__wrapped__(torch.device("cpu"))


def test_a_gpu_that_torch_cannot_run_on_leaves_the_cpu(monkeypatch, caplog):
    ones = torch.ones

    def without_kernels(*shape, device):
        if device == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nmore")
        return ones(*shape, device=device)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", without_kernels)
    assert pick_device("auto").type == "cpu"
    assert "using the CPU" in caplog.text and "no kernel image" in caplog.text
