"""Markup changes nothing: the real model finds in each format what it finds in plain text."""

import json
import re
from pathlib import Path

import pytest

from csc_core import Engine
from csc_core.prose import language_of

LINES = (Path(__file__).parents[1] / "cases.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
ENGINE = Engine({"model": "small", "sensitivity": "high"})

# What a reader sees of each case that has markup. `x` is code, maths or a reference.
AS_READ = {
    "short-fragments-1": "快速开使|环境要求|常见问题",
    "short-fragments-2": "支持断点续传|支持批量下栽|支持限速",
    "short-fragments-4": "致谢|状态|必填|备注|待办|是|无|已阅|否|同上|增|删|改|查",
    "markdown-inline-1": "误删的文件将无法回复，请提前做好备份。",
    "markdown-inline-2": "第一次部署时，请严格按照操作步聚逐条执行。",
    "markdown-inline-4": "该功能默认不启用，只有在高级设置里打开开关后才会生效。",
    "markdown-hard-wrap-1": "程序启动时会读取当前目录下的配制文件，找不到时则使用默认值。",
    "markdown-hard-wrap-2": "为了缩短构建时间，我们把不常变动的依赖放在单独的一层，"
    "这样就能充分利用缓存。",
    "markdown-code-skipped-1": "下面的测试数据故意包含错别字：|输入 `x` 时，搜索框会给出纠正建议。",
    "markdown-code-skipped-2": "本教程共有五章，建议初学者按顺序阅度。",
    "markdown-code-skipped-4": "旧版本的输出如下：|新版本的输出如下：",
    "latex-1": "实验设置|当学习率取 `x` 时，损失函数在 `x` 轮迭代后逐渐收练，结果见图 `x`。",
    "latex-2": "与基线方法 `x`相比，误差降低了 12%，这是本文最主要的供献。",
    "typst-1": "研究背景|近年来，深度学习在自然语言处理领域得到了广范的应用 `x`。",
    "typst-2": "大数定律|当 `x` 时，样本均值会逐渐接进总体的期望 `x`。",
    "restructuredtext-1": "安装说明|安装之前请确认硬件满足最低要球。",
    "restructuredtext-2": "调用 `x` 之后，函数会反回一个列表。示例如下:",
    "html-1": "版权所有\xa0©\xa02024，未经受权不得转载。",
    "html-2": "申请已经提交，请耐心等侍审核。",
    "code-comments-1": "计算平均值，列表为空时会抛出异长。|先求和，再除以元素个数",
    "code-comments-2": "保存尚未支付的订单|用户点击按钮时会出发这个回调函数。",
    "code-comments-4": "取出第一个参数，列表为空时返回措误。|这里只复制引用，不复制字符串",
    "commit-message-1": "修复分页查询时的数组越介问题",
    "commit-message-2": "改正首页的一处错别字",
    "crlf-bom-1": "第一步：下载安装包。|第二步：按照提示完成安装。|"
    "第三步：双击桌面上的图表启动程序。",
    "crlf-bom-2": "欢应使用本软件，请先阅读用户协议。",
}
SENTENCES = [
    case["text"].strip()
    for name, case in CASES.items()
    if name not in AS_READ and not name.startswith("r2-")
]
FRAMES = [
    ("markdown", "> - **{}**\r\n"),
    ("markdown", "| `a` |\n|---|\n| [{}](a.md) |\n"),
    ("mdx", 'import A from "a"\n\n<A b="c">{}</A>\n'),
    ("html", '<div class="a">\n  <p><b>{}</b></p>\n</div>\n'),
    ("latex", "\\begin{itemize}\n  \\item \\emph{{}} % a\n\\end{itemize}\n"),
    ("typst", '#figure(image("a.png"), caption: [{}])\n'),
    ("restructuredtext", ".. note::\n\n   {}\n"),
    ("git-commit", "fix: {}\n\n# a\n"),
    ("srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>{}</i>\n"),
    ("vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>{}\n"),
    ("ass", "Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{\\b1}{}\n"),
    ("asciidoc", "== A\n\n* *{}*\n"),
    ("org", "* A\n- [[a][{}]]\n"),
    ("python", 'def f():\n    """{}"""\n'),
    ("java", "/**\n * {}\n */\nclass A { }\n"),
    ("go", "var a = 1 // {}\n"),
]


def found(source, language):
    return [
        (source[f.start : f.end], f.suggestions, f.rule, f.confidence)
        for f in ENGINE.check(source, language)
    ]


def changes(source, language):
    """Only the characters that change, since a word that crosses markup is narrowed to them."""
    return [
        (set(text) ^ set(suggestions[0]), *rest)
        for text, suggestions, *rest in found(source, language)
    ]


@pytest.fixture(scope="module")
def in_plain_text():
    results = [found(sentence, "plaintext") for sentence in SENTENCES]
    assert sum(map(bool, results)) >= 10  # or agreeing would show little
    return results


@pytest.mark.parametrize(("language", "frame"), FRAMES, ids=[language for language, _ in FRAMES])
def test_each_sentence_in_every_format(in_plain_text, language, frame):
    framed = [frame.replace("{}", sentence) for sentence in SENTENCES]
    assert [found(source, language) for source in framed] == in_plain_text


@pytest.mark.parametrize("name", AS_READ)
def test_each_case_in_its_own_format(name):
    source, language = CASES[name]["text"], language_of(CASES[name]["file_name"])
    assert changes(source, language) == changes(AS_READ[name].replace("|", "\n\n"), "plaintext")


@pytest.mark.parametrize(
    "source",
    [
        "如果遇到问提,请联系我们.",
        "如果遇到问提､请联系我们｡",
        "\u3000\u3000如果遇到问提，\u3000请联系我们。",
        "如果遇到问\u200b提，请联系我们。",
        "\u200b".join("如果遇到问提，请联系我们。"),
        "如果遇到\ufeff问提\u2060，请联系我们。",
    ],
)
def test_punctuation_spaces_and_zero_width_characters_hide_no_typo(source):
    [(text, suggestions, *_)] = [f for f in found(source, "markdown") if f[2] != "character"]
    assert re.sub(r"\W", "", source.replace(text, suggestions[0])) == "如果遇到问题请联系我们"
