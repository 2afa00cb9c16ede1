import pytest

from csc_core.chinese.tables.new_terms import repeated_terms

FRAMES = ["这里的{}很重要。", "先看{}，再继续。", "{}是关键。", "关于{}的问题"]


def terms(*uses):
    return [term for term, _ in repeated_terms([f.format(u) for f in FRAMES for u in uses])]


def test_repeated_terms_are_those_that_the_lexicon_lacks():
    texts = [
        "我们更新隐状态的值。",
        "这个隐状态很重要，我们的问题",
        "把隐状态传给我们的模型",
        "我们的隐状态为零",
    ]
    assert repeated_terms(texts) == [("隐状态", 4)]


@pytest.mark.parametrize("term", ["盐值", "白含芬", "萧若", "唤醒锁", "隱狀態"])
def test_terms_and_names_are_proposed(term):
    assert terms(term) == [term]


@pytest.mark.parametrize("phrase", ["看一下么", "都会往", "一个闭包", "继承自", "这枚硬币"])
def test_phrases_are_not(phrase):
    assert set(terms(phrase)) <= {"闭包"}


def test_nor_are_pieces_of_terms():
    assert "序遍历" not in terms("前序遍历", "中序遍历", "后序遍历")
    assert "保证幂" not in terms("保证幂等")
