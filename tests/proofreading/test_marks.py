"""The rules for characters, dates, punctuation, consistency and spacing, in real formats."""

import random

import pytest

from csc_core import Engine, Rule
from csc_lsp.messages import message

RULES = [Rule.CHARACTER, Rule.DATE, Rule.PUNCTUATION, Rule.CONSISTENCY, Rule.SPACING]
HABIT = "先备份，再升级。完成后，重启服务，检查日志。\n\n"


def check(source, rule, language="markdown", **settings):
    others = [str(other) for other in Rule if other != rule]
    return Engine({"enable": [rule], "disable": others, **settings}).check(source, language)


def applied(source, findings):
    """Make the first suggestions, and put ⟦⟧ round what has none."""
    for found in reversed(findings):
        fix = found.suggestions[0] if found.suggestions else f"⟦{source[found.start : found.end]}⟧"
        source = source[: found.start] + fix + source[found.end :]
    return source


def cases(*rows):
    """Each row is a source and its mended form, or a source that is right."""
    pairs = [(row, row) if isinstance(row, str) else row for row in rows]
    return pytest.mark.parametrize(("source", "expected"), pairs)


@cases(
    ("请打开\u2f42件，查看增\u2ed3率。", "请打开文件，查看增长率。"),
    ("（\u2f00）截至 10 \u2f49 3 \u2f47", "（一）截至 10 月 3 日"),
    ("法\uf9d8所\uf967禁止的事。", "法律所不禁止的事。"),
    ("请备份数\u200b据库。", "请备份数据库。"),
    ("请打开\u2f42\u200b件。", "请打开文件。"),
    ("请安装 Pyt\u200bhon 环境。", "请安装 Python 环境。"),
    ("注意∶先备份。", "注意：先备份。"),
    ("這是\u3127個問題。", "這是一個問題。"),
    "我们\u200b需要\u200b备份。",
    "先备份**数**\u200b**据**。",
    "一家人👨\u200d👩\u200d👧都在。",
    "调用 getElement\u200bById 方法。",
    "男∶女＝3∶2，比分是 2∶1。",
    "“\u2eae”是竹字头。",
    "偏旁\u2eca多与脚有关。",
    "注音符號\u3127的寫法。",
    "\ufa19田さんは来ました。",
    "代码 `\u2f42件` 不变。",
)
def test_character(source, expected):
    assert applied(source, check(source, Rule.CHARACTER)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "如果遇到问提\u2f45可联系值班同事。",
        "请先按装\u2f2f具再启动服务。",
        "他们\u2f30经完成了数据迁移。",
        "这种情况\u2f00般不会发生。",
        "注意∶我们因该先备份数\u200b据。",
    ],
)
def test_a_stand_in_hides_no_typo_and_no_fix_doubles_it(source):
    engine = Engine({"model": "small"})
    plain = applied(source, check(source, Rule.CHARACTER))
    typos = [f for f in engine.check(source, "markdown") if f.rule != Rule.CHARACTER]
    assert len(typos) == len(engine.check(plain, "markdown"))
    mended = applied(source, engine.check(source, "markdown"))
    mended = applied(mended, check(mended, Rule.CHARACTER))
    assert mended == applied(plain, engine.check(plain, "markdown"))


def test_a_message_tells_the_stand_in_from_the_real_character():
    (found,) = check("打开\u2f42件。", Rule.CHARACTER)
    assert message(found, "\u2f42").startswith("“\u2f42” (U+2F42) only looks like “文” (U+6587)")


@cases(
    ("会议定在2月30日举行。", "会议定在⟦2月30日⟧举行。"),
    ("截至 2023 年 2 月 29 日。", "截至 ⟦2023 年 2 月 29 日⟧。"),
    ("二〇二三年二月二十九日发布。", "⟦二〇二三年二月二十九日⟧发布。"),
    ("民國112年2月29日施行。", "民國⟦112年2月29日⟧施行。"),
    ("四月三十一号，或１１月３１日。", "⟦四月三十一号⟧，或⟦１１月３１日⟧。"),
    ("2024年13月上线，将于14月验收。", "⟦2024年13月⟧上线，将于⟦14月⟧验收。"),
    ("更新于 2023-06-31。", "更新于 ⟦2023-06-31⟧。"),
    ("2024年3月1日（星期四）开会。", "2024年3月1日（星期五）开会。"),
    ("2024年3月3日，週一。", "2024年3月3日，週日。"),
    "2024年2月29日星期四，2024年3月3日礼拜天，还有2月29日。",
    "农历2月30日，二月三十日，光绪三年2月30日。",
    "农历2024年3月1日星期二。",
    "2024年3月1日周一至周五开放。",
    "适合18月龄，在18月大时接种，第13月起停药。",
    "iPhone 15月底发布，6月60日均线，4月31号楼。",
    "输入2月30日会报错，因为2023年2月29日不存在。",
    "The id is 2023-02-30.",
    "版本 v2023-02-30 已发布。",
)
def test_date(source, expected):
    assert applied(source, check(source, Rule.DATE)) == expected


@cases(
    ("我们先备份数据,然后升级。", "我们先备份数据，然后升级。"),
    ("我们先备份数据, 然后升级.", "我们先备份数据，然后升级。"),
    ("我们先备份数据,\n然后升级。", "我们先备份数据，\n然后升级。"),
    ("准备好了吗?开始吧!", "准备好了吗？开始吧！"),
    ("好了。。然后，，继续，。", "好了。然后，继续，"),
    ("他说：“我们明天出发。", "他说：⟦“⟧我们明天出发。"),
    ("请阅读《用户手册第三章。", "请阅读⟦《⟧用户手册第三章。"),
    ("这里的人数并不算很多）。", "这里的人数并不算很多⟦）⟧。"),
    ("这叫”编码器“，那叫“解码器“。", "这叫“编码器”，那叫“解码器”。"),
    ('这叫“表单认证"。', "这叫“表单认证”。"),
    ("右侧窗口（主窗体)很大。", "右侧窗口（主窗体）很大。"),
    "等等。。。真的！！是吗？？好……",
    "圆周率是3.14，共1,000个，时间是12:30。",
    "调用对象.方法，格式为时:分:秒，坐标是(所在的行,所在的列)。",
    "除了!之外都可以，后面必须加?",
    "用户名称,联系电话",
    "使用 Node.js 等 etc.，以及，.NET。",
    "第一，![](a.png)，第二。",
    "见“[安装指南](a.md)”和“`pip`”以及《**手册**》。",
    "他说：“第一段还没有说完。\n\n“第二段也没有。\n\n“说完了。”",
    "他说：“第一段还没有说完。\n\n中间一段。\n\n到这里才算是说完了。”",
    "他说：“所谓“云”就是别人的电脑。”",
    "步骤如下所示：1）备份；b）升级。屏幕足足有15”宽。",
    "取值的范围是（0,1]，不含零。",
    "左引号是「“」这个符号，用在引文的开头。",
    "| 名称 | 说明 |\n|---|---|\n| 文件（共 | 项） |",
    "（比如下面的这一段代码：\n\n```\nx\n```\n\n）",
    "これは日本語の文章,句読点が違います。",
)
def test_punctuation(source, expected):
    assert applied(HABIT + source, check(HABIT + source, Rule.PUNCTUATION)) == HABIT + expected


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("markdown", "我们先备份数据,然后升级。完成之后,重启服务,检查日志。"),
        ("markdown", HABIT * 20 + "我们先备份数据,然后升级。\n\n" * 15),
        ("markdown", "好吧。。算了。。就这样。。"),
        ("restructuredtext", HABIT + "请看下面的例子::\n\n    code\n\n就是这样。::\n\n    code\n"),
        ("asciidoc", HABIT + "备份数据:: 把数据复制一份。\n"),
        ("latex", HABIT + "这叫做“编码器''，见文献，\\cite{a}，很常用。"),
        ("python", f'"""{HABIT}"""\nx = "已选择（共" + n + "）"\ny = "确定删除“" + a + "”吗？"\n'),
        ("python", "# 他说：“这句话\n# 分成了两行来写。”\n"),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\n「这句话还没有说完\n\n"
         "2\n00:00:03,000 --> 00:00:04,000\n到这里才算是说完了」\n"),
    ],
)  # fmt: skip
def test_habits_and_syntax_are_no_slips(language, source):
    assert check(source, Rule.PUNCTUATION, language) == []


@cases(
    ("用 GitHub 和 GitHub，不用 Github。", "用 GitHub 和 GitHub，不用 GitHub。"),
    ("连 WiFi，断 WiFi，搜 WiFi，关 wifi 吧。", "连 WiFi，断 WiFi，搜 WiFi，关 WiFi 吧。"),
    ("写 HTML，改 HTML，看 HTMl 吧。", "写 HTML，改 HTML，看 HTML 吧。"),
    "有 SSH，学 SSH，懂 SSH，通过 ssh 登录。",
    "一个 URI，两个 URI，三个 URI，返回 Uri 或 URIs 即可。",
    ("登录账号，切换账号，注销帐号。", "登录账号，切换账号，注销账号。"),
    ("登入帳號，切換帳號，登出賬號。", "登入帳號，切換帳號，登出帳號。"),
    "用 Github 和 Github 和 Github，不用 GitHub。",
    "装 MySQL，用 MySQL，执行 mysql 命令，看 mysql.log 吧。",
    "类 ThreadLocal 和 ThreadLocal，还有 threadLocal 呢。",
    "用 Set 和 Set 和 Set，再 set 一下。",
    "一部份，大部份，小部份，这部分。",
    "登录账号，切换账号。这顶蚊帐号称防虫。不要写成“帐号”。",
    "GitHub and GitHub and Github.",
)
def test_consistency_within_a_document(source, expected):
    assert applied(source, check(source, Rule.CONSISTENCY)) == expected


@cases(
    ("这时肖炎走了进来。", "这时萧炎走了进来。"),
    ("纳兰烟然没有说话。", "纳兰嫣然没有说话。"),
    ("先启动 Zookeeper 再说。", "先启动 ZooKeeper 再说。"),
    ("请注销帐号。", "请注销账号。"),
    "萧炎吃了消炎药，小炎笑了。",
    "他的生肖炎帝也知道。",
    "這時蕭炎走了進來。",
    "肖炎来了，肖炎走了，肖炎又来了。",
    ("萧炎笑了，萧言没有回头。", "萧炎笑了，萧炎没有回头。"),
    "南朝的萧衍是另一个人。",
    "林动和林栋是两个人。",
)
def test_consistency_with_the_dictionary(source, expected):
    words = ["萧炎", "纳兰嫣然", "ZooKeeper", "账号", "林动", "林栋"]
    assert applied(source, check(source, Rule.CONSISTENCY, words=words)) == expected


SPACED = "用 Go 和 Rust 写 Web 服务。"


@cases(
    (SPACED + "也用C写。", SPACED + "也用 C 写。"),
    ("用Go和Rust写，也用 C写。", "用Go和Rust写，也用C写。"),
    SPACED + "共3个，有5行。",
    SPACED + "见**中文**API",
    "用Go和Rust写，也用\nC写。",
    "用 Go 写，也用C写。",
    "共 3 个，有 5 行，分 2 组，见 4 页，加 6 列。2024年3月1日。",
)
def test_spacing(source, expected):
    assert applied(source, check(source, Rule.SPACING)) == expected


def test_style_is_information_and_spacing_is_off():
    source = HABIT + SPACED + "也用C写，，登录账号，切换账号，注销帐号。"
    found = Engine({"model": "small"}).check(source, "markdown")
    assert [(f.rule, f.severity) for f in found] == [
        (Rule.PUNCTUATION, "information"),
        (Rule.CONSISTENCY, "information"),
    ]


@pytest.mark.parametrize("rule", RULES)
def test_any_jumble_gives_findings_that_change_something(rule):
    pieces = [
        *'“”"（）()《》「」，。,.:?∶ 0139月日年十号Ab中文\u2f42\u200b\n',
        "\n\n",
        "2023",
        "周一",
    ]
    chance = random.Random(0)
    for _ in range(60):
        source = "".join(chance.choices(pieces, k=200))
        for found in check(source, rule, "plaintext", words=["中闻"]):
            assert 0 <= found.start < found.end <= len(source)
            assert source[found.start : found.end] not in found.suggestions
