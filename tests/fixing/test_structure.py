"""Fixes leave tables, titles and links as they render."""

import random
import re

import pytest
from docutils.utils import column_width
from fixed_structure import MARKDOWN, RST, TERMS, markdown_links, replaced, rst_shape

from csc_core.finding import Finding, Rule
from csc_core.fixing import apply_edits, edits_for
from csc_core.prose import extract

TERM = re.compile("|".join(TERMS))


def fix_at(source, language, spans, terms=TERMS):
    fixes = [(Finding(*s, Rule.TERM, 1, ()), terms[source[slice(*s)]]) for s in spans]
    return apply_edits(source, edits_for(source, language, fixes, "a.md"))


def typos(source, language):
    return sorted(
        (prose.offsets[match.start()], prose.offsets[match.end() - 1] + 1)
        for prose in extract(source, language)
        for match in TERM.finditer(prose.text)
    )


def choices(source, language):
    """The source with all typos fixed, and with each one alone."""
    spans = typos(source, language)
    assert spans
    return [fix_at(source, language, chosen) for chosen in (spans, *([span] for span in spans))]


def saved(source):
    return [source, "\ufeff" + source.replace("\n", "\r\n")]


@pytest.mark.parametrize(
    "source",
    [
        RST,
        "======\n 按装\n======\n\n派森\n----\n按装二\n------\n\n派森_ `按装二`_\n",
        "**按装** A 节\n=============\n\n见 `按装\na 节`_ 。\n",
        "帐号\n====\n\n账号\n====\n\n帐号_ 账号_\n",
        ".. _帐号:\n\n甲\n==\n\n帐号\n====\n\n帐号_\n",
        "`帐号 <http://a.example>`_ 又见 帐号_ 。\n",
        "`帐号 <http://a.example>`_ `帐号 <http://a.example>`_ 帐号_\n",
        "`帐号 <http://a.example>`_ `账号 <http://b.example>`_ 帐号_ 账号_\n",
        "帐号\n====\n\n`帐号`__\n\n__ 帐号_\n",
        "- +------+----+\n  | 按装 | 甲 |\n  |      +----+\n  | 的的 |按装|\n  +------+----+\n",
        "+----+----+\n|按装|e\u0301😀 |\n+----+----+\n| a|b 的的|\n+---------+\n",
        "====  ====  ==\n按装  按装  甲\n----------  --\n"
        "的的  按装  乙\n\n      按装\n====  ====  ==\n",
        "======  ======\n按装a\t甲\n======  ======\n",
        "+------------+\n| ====  ==== |\n| 按装  的的 |\n| ====  ==== |\n+------------+\n",
        "+------------+\n| +------+-+ |\n| | 按装 |a| |\n| +------+-+ |\n+------------+\n",
        "按装 甲\n=======\n\n+-------+---+\n| `按装 | a |\n| 甲`_  | b |\n+-------+---+\n",
    ],
)
def test_rst_renders_the_same_but_for_the_fix(source):
    for form in saved(source):
        for fixed in choices(form, "rst"):
            assert fixed != form
            assert rst_shape(fixed) == rst_shape(form), fixed


def test_random_tables_stay_tables():
    chance = random.Random(1)
    for _ in range(40):
        words = [*TERMS, "甲", "ab", "，"]
        rows = [["".join(chance.sample(words, 2)) for _ in range(3)] for _ in range(3)]
        widths = [max(column_width(r[n]) for r in rows) + chance.randrange(3) for n in range(3)]
        rows = [
            [c + " " * (w - column_width(c)) for c, w in zip(r, widths, strict=True)] for r in rows
        ]
        border = "+" + "+".join("-" * (w + 2) for w in widths) + "+\n"
        grid = border + "".join(f"| {' | '.join(row)} |\n{border}" for row in rows)
        rule = "  ".join("=" * w for w in widths) + "\n"
        source = f"{grid}\n{rule}" + "".join("  ".join(row) + "\n" for row in rows) + rule
        spans = [span for span in typos(source, "rst") if chance.random() < 0.6]
        assert rst_shape(fix_at(source, "rst", spans)) == rst_shape(source), source


@pytest.mark.parametrize(
    "source",
    [
        MARKDOWN,
        "# 1. **按装** `a_b`：Go &amp; C\n\n[x](<#1-按装-a_bgo--c> 'title')\n",
        "# 账号\n\n# 帐号\n\n# 账号\n\n[a](#账号) [b](#帐号) [c](#账号-1)\n",
        "> ## 😀 派森 ##\n\n- [a](\n  #-派森)\n- [b](b.md#-派森)\n",
    ],
)
def test_markdown_links_lead_to_the_same_headings(source):
    assert any(isinstance(link, int) for link in markdown_links(source))
    for form in saved(source):
        for fixed in choices(form, "markdown"):
            assert markdown_links(fixed) == markdown_links(form), fixed


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("markdown", "# 帐号 A\n\n[[#帐号 A]] [[a#帐号 A|见]] [x](./a.md#帐号-a) [y](#帐号%20a)\n"),
        ("markdown", "# 1. 帐号\n\n# 1. 帐号\n\n[a](#_1-帐号) [b](#1-帐号_1) [c](#1.-帐号)\n"),
        ("markdown", '<h2 align="center">帐号</h2>\n\n!!! note\n\n    [a](#帐号)\n'),
        ("mdx", "# 帐号\n\n<Card href='#帐号' />\n"),
        ("rst", "帐号\n====\n\n:ref:`帐号` :ref:`见 <帐号>`\n"),
        ("rst", ".. glossary::\n\n   帐号\n      说明。\n\n:term:`帐号`\n"),
    ],
)
def test_the_links_of_other_renderers_follow(language, source):
    assert choices(source, language)[0] == replaced(source)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("markdown", "# 帐号\n\n`[a](#帐号)`\n\n```\n[a](#帐号)\n```\n\n    [a](#帐号)\n"),
        ("markdown", "# 帐号 {#帐号}\n\n[a](#帐号) [b](https://a.example/#帐号) [[b#帐号]]\n"),
        ("markdown", '# 帐号\n\n<a name="帐号"></a>[a](#帐号)\n'),
        ("rst", "帐号\n====\n\n``帐号_``::\n\n  帐号_\n\n.. code:: rst\n\n  `帐号`_\n"),
    ],
)
def test_code_and_links_that_still_work_are_left_alone(language, source):
    assert choices(source, language)[0] == source.replace("帐号", "账号", 1)


def test_a_link_that_is_named_by_its_text_keeps_its_goal():
    def fixed(source, language):
        return fix_at(source, language, [m.span() for m in TERM.finditer(source.split("\n")[0])])

    markdown = "[帐号] [帐号][]\n\n[帐号]: /a\n"
    assert markdown_links(fixed(markdown, "markdown")) == ["/a", "/a"]
    rst = "`帐号`_ 帐号_\n\n.. _帐号: http://a.example\n"
    assert rst_shape(fixed(rst, "rst")) == rst_shape(rst)


@pytest.mark.parametrize("language", ["markdown", "rst"])
def test_emphasis_goes_with_the_last_of_its_text(language):
    assert fix_at("我的 **的** 书", language, [(5, 6)], {"的": ""}) == "我的  书"


@pytest.mark.parametrize(
    ("language", "frame"),
    [
        ("org", "* TODO {0} A [1/2] :a:\n[[*{0} A]] [[{0} A][甲]] [[file:b.org::*按装 A]]\n"),
        ("org", "* {0}\n<<按装>> [[按装]]\n"),
        ("asciidoc", "== {0} A\n\n<<{0} A>> <<_{0}_a,甲>> xref:{0}-a[] <<b.adoc#_按装_a>>\n"),
        ("asciidoc", "[[按装]]\n== {0}\n\n<<按装>>\n"),
    ],
)
def test_links_follow_a_title(language, frame):
    for source, expected in zip(
        saved(frame.format("按装")), saved(frame.format(TERMS["按装"])), strict=True
    ):
        assert fix_at(source, language, typos(source, language)) == expected
