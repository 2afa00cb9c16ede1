from dataclasses import replace

import pytest
import torch

from csc_core.chinese.network.bert import BertEncoder
from csc_core.chinese.network.building import build_network, padded_ids
from csc_core.chinese.network.config import PRESETS
from csc_core.chinese.network.int8 import FrozenInt8Linear, int8_is_fast
from csc_core.chinese.network.pointer import DELETE, FIRST_POSITION, GENERATE, IMPOSSIBLE
from csc_core.chinese.store.folders import model_folder
from csc_core.chinese.store.hub import download_encoder
from csc_core.chinese.tables.confusion import confusion_sets
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import FIRST_HAN, PAD, alphabet
from csc_core.training.chinese.examples import Example, label

CPU = torch.device("cpu")
SENTENCES = ["如果遇到问提，请联细我们的管里员。", "我们己经完成了A的0项测式", "好"]


def small(eagerness=0.0, **changes):
    """The shipped network, made to change more characters than it would."""
    config = replace(PRESETS["small"], **changes)
    network = build_network(config, CPU, trained=model_folder("small"), pretrained=None)
    network.sentinels.bias[GENERATE] += eagerness
    return network


@pytest.mark.parametrize("eagerness", [0.0, 4.0, 30.0])
def test_parallel_decoding_equals_decoding_step_by_step(eagerness):
    network, ids = small(eagerness), padded_ids(SENTENCES)
    states, stepwise = network.encode(ids), torch.full_like(ids, PAD)
    for j in range(ids.shape[1]):
        stepwise[:, j] = network.choose(network.point(ids, states, stepwise))[:, j]
    assert (stepwise != ids).any()
    assert network.choose(network.read(ids)).tolist() == stepwise.tolist()


def test_only_han_changes_and_only_within_its_confusion_set():
    network, ids = small(30.0), padded_ids([*SENTENCES, "𠮷?龘A"])
    output = network.choose(network.read(ids))
    han = ids >= FIRST_HAN
    assert (output[~han] == ids[~han]).all()
    grades = confusion_sets().rows(ids[han].numpy())
    assert grades[range(len(grades)), output[han].numpy()].all()


@pytest.mark.parametrize(("guidance", "open_share"), [("mask", (0.0, 0.2)), ("price", (0.99, 1.0))])
def test_a_price_lets_the_network_leave_the_confusion_set(guidance, open_share):
    network, ids = small(guidance=guidance), padded_ids(["问"])
    logits = network.generated_logits(network.read(ids), (torch.tensor([0]), torch.tensor([1])))
    assert open_share[0] < (logits > IMPOSSIBLE).float().mean() < open_share[1]


def test_padding_changes_nothing_at_any_length():
    network = small()
    alone = network.read(padded_ids(SENTENCES[:1])).pointer[0]
    padded = network.read(padded_ids([SENTENCES[0], "字" * 600])).pointer[0]
    assert torch.allclose(alone, padded[: len(alone), : alone.shape[1]], atol=1e-3)


def test_labels_copy_generate_delete_swap_and_insert():
    mends = [Edit(1, 2, "题"), Edit(3, 4, ""), Edit(4, 6, "测试"), Edit(7, 7, "果")]
    batch = label([Example("问提的的试测结", mends)], torch.Generator().manual_seed(0))
    copy = [FIRST_POSITION + column for column in range(9)]
    assert batch.pointer[0, 1:-1].tolist() == [
        copy[1],
        GENERATE,
        copy[3],
        DELETE,
        copy[6],
        copy[5],
        copy[7],
    ]
    assert alphabet().decode(batch.output[0, 1:-1].tolist()) == "问题的的测试结"
    assert alphabet().decode(batch.inserted[0].tolist()) == "\0" * 7 + "果\0"


def test_of_two_equal_runs_the_second_is_deleted():
    batch = label([Example("需要需要改", [Edit(0, 2, "")])], torch.Generator(), hides=False)
    assert (batch.pointer[0, 1:-1] == DELETE).tolist() == [False, False, True, True, False]


@pytest.mark.skipif(not int8_is_fast(torch.device("cpu")), reason="not an x86 processor")
def test_a_frozen_int8_layer_hands_on_the_gradient_of_the_exact_one():
    torch.manual_seed(0)
    weight, x, pull = (
        torch.randn(48, 64),
        torch.randn(9, 64, requires_grad=True),
        torch.randn(9, 48),
    )
    y = FrozenInt8Linear(weight.clone(), torch.zeros(48), torch.randn(30, 64))(x)
    (y * pull).sum().backward()
    assert torch.cosine_similarity(y.float(), x @ weight.T).min() > 0.99
    assert torch.cosine_similarity(x.grad, pull @ weight).min() > 0.99


def bert(integers, training=False):
    encoder = BertEncoder(PRESETS["base"], download_encoder()).train(training)
    encoder.load(torch.float32, integers)
    return encoder


def test_our_bert_equals_that_of_transformers():
    from safetensors.torch import load_file
    from transformers import BertConfig, BertModel

    folder, text = download_encoder(), "如果遇到问题，请联系我们。"
    theirs = BertModel(BertConfig(vocab_size=21128), add_pooling_layer=False).eval()
    weights = load_file(folder / "model.safetensors").items()
    renamed = {
        k.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias"): v
        for k, v in weights
    }
    assert not theirs.load_state_dict(renamed, strict=False).missing_keys
    vocabulary = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
    tokens = torch.tensor([[vocabulary.index(token) for token in ["[CLS]", *text, "[SEP]"]]])
    with torch.no_grad():
        right = theirs(tokens)[0][0]
        for training in (True, False):
            ours = bert(integers=False, training=training)(padded_ids([text, text * 2]))
            assert torch.allclose(ours[0, : len(right)], right, atol=1e-3)


@pytest.mark.skipif(not int8_is_fast(torch.device("cpu")), reason="not an x86 processor")
def test_int8_is_close_to_float_and_the_same_in_any_batch():
    texts = ["谢谢。", "修改配置文件之后，需要重启服务才能生效。", "今天下午的会议取消了。" * 3]
    rounded, alone = bert(integers=True), padded_ids(texts[1:2])
    with torch.no_grad():
        states = rounded(alone)[0]
        assert torch.cosine_similarity(states, bert(integers=False)(alone)[0]).mean() > 0.98
        assert torch.equal(states, rounded(padded_ids(texts))[1, : len(states)])
