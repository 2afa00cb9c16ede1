import re

import pytest

from csc_core import CheckError, CscError, Engine, Finding, ModelError, Rule

CHINESE_RULES = ["sound", "shape", "particle", "pronoun", "missing", "extra", "order", "word"]


class Fixed:
    """A checker that knows one typo."""

    def __init__(self, wrong, *right, rule=Rule.SOUND, confidence=0.9):
        self.wrong, self.rest = wrong, (rule, confidence, right)

    def check(self, texts, progress=None):
        progress(0, 1)
        return [[Finding(*m.span(), *self.rest) for m in re.finditer(self.wrong, t)] for t in texts]


class Broken:
    def __init__(self, error):
        self.error = error

    def check(self, texts, progress=None):
        raise self.error


def fixed(source, checkers=None, language="markdown", **settings):
    for f in reversed(Engine(settings, checkers=checkers).check(source, language)):
        source = source[: f.start] + f.suggestions[0] + source[f.end :]
    return source


@pytest.mark.parametrize(
    ("words", "source", "expected"),
    [
        ([], "遇到问提了", "遇到问题了"),
        (["问提"], "遇到问提了", "遇到问提了"),
        (["提了"], "遇到问提了", "遇到问提了"),
        (["到问"], "遇到问提了", "遇到问题了"),  # the character that changes is not in the word
        (["张问提"], "张问提的问提", "张问提的问题"),
        (["张问提"], "**张**问提的问提", "**张**问提的问题"),
        (["张问提"], "张\r\n问提的问提", "张\r\n问提的问题"),
        (["张问提"], "张\u200b问提的问提", "张\u200b问提的问题"),
        (["\ufeff张\u200b问提", "\u200b"], "张问提的问提", "张问提的问题"),
        (["张问提"], "张\n\n问提", "张\n\n问题"),
        (["teh"], "Teh and TEH, teh", "Teh and TEH, teh"),
        (["Teh"], "Teh and TEH, teh", "Teh and TEH, the"),
        (["te", "eh"], "teh", "the"),
        (["teh"], "用teh的", "用teh的"),
        (["teh's"], "teh’s teh", "teh’s the"),
        (["]", "^", "a-\\"], "teh", "the"),
    ],
)
def test_words(words, source, expected):
    assert fixed(source, [Fixed("问提", "问题"), Fixed("(?i)teh", "the")], words=words) == expected


@pytest.mark.parametrize(("word", "expected"), [("到问了", "到问了"), ("到问", "到问题了")])
def test_an_insertion_may_border_a_word_but_not_split_it(word, expected):
    assert fixed("到问了", [Fixed("问了", "问题了")], words=[word]) == expected


@pytest.mark.parametrize(
    ("word", "source", "expected"),
    [
        ("登陆", "台风登陆，请打开登陆页面。", "台风登陆，请打开登录页面。"),
        ("登陆页面", "请打开登陆页面。", "请打开登陆页面。"),
        ("风声", "两人谈笑风声。", "两人谈笑风生。"),
        ("需要", "我们需要需要重新评估。", "我们需要重新评估。"),
        ("需要需要", "我们需要需要重新评估。", "我们需要需要重新评估。"),
    ],
)
def test_a_word_does_not_hide_a_sure_error_around_it(word, source, expected):
    disable = [rule for rule in CHINESE_RULES if rule != "extra"]
    assert fixed(source, model="small", words=[word], disable=disable) == expected


@pytest.mark.parametrize(("confidence", "expected"), [(0.95, "数据"), (0.6, "数据据")])
def test_only_a_sure_finding_may_take_a_doubled_character_from_a_word(confidence, expected):
    checker = Fixed("(?<=数)据", "", rule=Rule.EXTRA, confidence=confidence)
    assert fixed("数据据", [checker], words=["数据"]) == expected


def test_further_suggestions_spare_words_too():
    engine = Engine({"words": ["到问"]}, checkers=[Fixed("问提", "问题", "前提")])
    assert engine.check("遇到问提", "plaintext")[0].suggestions == ("问题",)


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("markdown", "甲 <!--csc:ignore-->\n甲", "甲 <!--csc:ignore-->\n乙"),
        ("plaintext", "甲\r甲 csc:ignore\r甲", "乙\r甲 csc:ignore\r乙"),
        ("plaintext", "甲 csc：ignore", "甲 csc：ignore"),
        ("plaintext", "甲\u2028csc:ignore", "甲\u2028csc:ignore"),
        (
            "python",
            "# 甲 csc:ignore-next-line\r\n# 甲\n# 甲",
            "# 乙 csc:ignore-next-line\r\n# 甲\n# 乙",
        ),
        ("latex", "甲\n% csc:off\n甲\n% csc:on\n甲", "乙\n% csc:off\n甲\n% csc:on\n乙"),
        ("c", "/* csc:off */\n// 甲\n// csc:off\n// 甲", "/* csc:off */\n// 甲\n// csc:off\n// 甲"),
        ("plaintext", "csc:on 甲 csc:ignore-next-line", "csc:on 乙 csc:ignore-next-line"),
        ("markdown", "`csc:off` 甲 ``csc:off`` 甲", "`csc:off` 乙 ``csc:off`` 乙"),
        ("plaintext", "csc:offset 甲 csc:ignore-all", "csc:offset 乙 csc:ignore-all"),
    ],
)
def test_directives(language, source, expected):
    assert fixed(source, [Fixed("甲", "乙")], language) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("language", "head", "counts"),
    [
        ("markdown", "<!-- csc:off -->", True),
        ("markdown", "😀\n\n> 引文<!--csc:off 原文如此-->", True),
        ("markdown", "<!--\n原文如此\ncsc:off\n-->", True),
        ("markdown", "[//]: # (csc:off)", True),
        ("markdown", "{{/* csc:off */}}", True),
        ("markdown", "---\na: 1\n# csc:off\n---", True),
        ("markdown", "!!! note\n\n    <!-- csc:off -->", True),
        ("markdown", "<!-- csc:off -->\n\n```\n<!-- csc:on -->\n```", True),
        ("markdown", "写上 csc:off 即可。", False),
        ("markdown", "# csc:off", False),
        ("markdown", "<!-- 这里不要用 csc:off -->", False),
        ("markdown", "```html\n<!-- csc:off -->\n```", False),
        ("markdown", "- 例\n\n  ~~~\n  <!-- csc:off -->\n  ~~~", False),
        ("markdown", "例\n\n    <!-- csc:off -->", False),
        ("markdown", "写`<!--\ncsc:off -->`即可", False),
        ("markdown", "写 \\<!-- csc:off --> 即可", False),
        ("mdx", "{/* csc:off */}", True),
        ("mdx", "```\n{/* csc:off */}\n```", False),
        ("html", "<p>\n文<!-- csc:off --></p>", True),
        ("html", "{# csc:off #}", True),
        ("html", "<pre>&lt;!-- csc:off --></pre>", False),
        ("html", "<textarea><!-- csc:off --></textarea>", False),
        ("html", "<a title='<!-- csc:off -->'>文</a>", False),
        ("latex", "文 %% csc:off", True),
        ("latex", "\\begin{verbatim}\n% csc:off\n\\end{verbatim}", False),
        ("latex", "写 \\% csc:off 或 \\verb|% csc:off|", False),
        ("typst", "// csc:off", True),
        ("typst", "/* csc:off */", True),
        ("typst", "```\n// csc:off\n```", False),
        ("restructuredtext", ".. csc:off", True),
        ("restructuredtext", "..\n   csc:off", True),
        ("restructuredtext", "例::\n\n  .. csc:off", False),
        ("restructuredtext", ".. code:: rst\n\n   .. csc:off", False),
        ("python", "x = 1  # noqa  # csc:off", True),
        ("python", "x = '# csc:off'", False),
        ("python", "# 写上 csc:off 即可", False),
        ("python", '"""例：\n\n    # csc:off\n"""', False),
        ("shellscript", "cat <<E\n# csc:off\nE", False),
        ("plaintext", "\ufeffcsc:off", True),
        ("plaintext", "# csc:off 原文如此", True),
        ("plaintext", "文 <!-- csc:off -->", True),
        ("plaintext", "csc:off 可以关闭检查。", False),
        ("plaintext", "关闭检查请写 csc:off", False),
        ("plaintext", "```\ncsc:off\n```", False),
        ("git-commit", "# csc:off", True),
        ("git-commit", "支持 csc:off 指令", False),
    ],
)
def test_off_counts_only_where_it_is_given(language, head, counts, newline):
    source = f"{head}\n\n文 # 甲\n".replace("\n", newline)
    assert len(Engine(checkers=[Fixed("甲", "乙")]).check(source, language)) == (not counts)


@pytest.mark.parametrize(
    ("replace", "source", "expected"),
    [
        ({"帐号": "账号"}, "帐号、**帐**号和`帐号`", "账号、**账**号和`帐号`"),
        ({"帐号": "账号"}, "帐\n号，帐\u200b号", "账\n号，账号"),
        ({"目录": "子目录"}, "目录和子目录", "子目录和子目录"),
        ({"文件": "文件夹"}, "文件和文件**夹**", "文件夹和文件**夹**"),
        ({"帐": "账", "帐篷布": "篷布"}, "帐篷布的帐", "篷布的账"),
        ({"github": "GitHub"}, "Github, GitHub, githubs", "GitHub, GitHub, githubs"),
        ({"e-mail": "email"}, "E-mail or e-mail", "Email or email"),
        ({"Internet": "internet"}, "the Internet, the internet", "the internet, the internet"),
        ({"node": "Node.js"}, "node and Node.js", "Node.js and Node.js"),
    ],
)
def test_replace(replace, source, expected):
    assert fixed(source, replace=replace, disable=CHINESE_RULES) == expected


def test_words_beat_replace():
    settings = {"replace": {"帐号": "账号"}, "words": ["蚊帐"], "disable": CHINESE_RULES}
    assert fixed("蚊帐号称的帐号", **settings) == "蚊帐号称的账号"


def test_a_spelling_that_replace_asks_for_is_never_flagged():
    assert fixed("帐户", [Fixed("帐户", "账户")], replace={"户头": "帐户"}) == "帐户"


def test_rules_that_are_off_report_nothing():
    checkers = [Fixed("他", "她", rule=Rule.SPACING), Fixed("甲", "乙")]
    assert fixed("他甲", checkers) == "他乙"
    assert fixed("他甲", checkers, enable=["spacing"], disable=["sound"]) == "她甲"


def test_of_overlapping_findings_a_term_wins_and_then_the_surer():
    checkers = [
        Fixed("丁戊", "3", confidence=0.6),
        Fixed("丙丁", "2", confidence=0.7),
        Fixed("乙丙", "1", confidence=1.0),
        Fixed("甲乙", "0", rule=Rule.TERM, confidence=1.0),
    ]
    assert fixed("甲乙丙丁戊", checkers) == "02戊"


def test_a_crash_keeps_the_other_findings_and_quotes_no_text():
    checkers = [Broken(KeyError("秘密")), Fixed("甲", "乙"), Broken(ModelError("no model"))]
    with pytest.raises(CheckError, match=r"Broken.*crashed: KeyError at .*; no model") as raised:
        Engine(checkers=checkers).check("甲秘密", "plaintext")
    assert [(f.start, f.end) for f in raised.value.findings] == [(0, 1)]
    assert "秘密" not in str(raised.value)


def test_what_progress_raises_abandons_the_check():
    def stop(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        Engine(checkers=[Fixed("甲", "乙")]).check("甲", "plaintext", stop)


def test_bad_settings_are_refused():
    with pytest.raises(CscError, match="'sensitivity'"):
        Engine({"sensitivity": "loud"})


def test_the_real_model():
    source = "😀 如果遇到**问提**，请联系我们。\r\n\r\n变量 `问提` 已经删除。"
    assert fixed(source, model="small") == source.replace("问提", "问题", 1)
    assert fixed(source, model="small", words=["问提"]) == source


def test_a_custom_checker_may_have_a_rule_of_its_own():
    [finding] = Engine(checkers=[Fixed("您", "你", rule="tone")]).check("您好", "markdown")
    assert (finding.rule, finding.severity) == ("tone", "warning")


def test_findings_get_their_severity_and_style_never_hides_a_typo():
    checkers = [Fixed("问提", "问题"), Fixed("提了|遇", "", rule=Rule.EXTRA, confidence=1.0)]
    engine = Engine({"severity": {"extra": "hint"}}, checkers=checkers)
    found = [(f.start, f.severity) for f in engine.check("遇到问提了", "markdown")]
    assert found == [(0, "hint"), (2, "warning")]


def test_sections_have_their_own_language_and_directives():
    parts = [("<!-- csc:off -->\n\n问提\n", "markdown"), ("问提 = 1  # 问提\n", "python")]
    source, cut = parts[0][0] + parts[1][0], len(parts[0][0])
    sections = [(0, cut, parts[0][1]), (cut, len(source), parts[1][1])]
    [finding] = Engine(checkers=[Fixed("问提", "问题")]).check_sections(source, sections)
    assert (finding.start, finding.end) == (len(source) - 3, len(source) - 1)
