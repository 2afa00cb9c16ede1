"""Whatever "Ignore this line" writes, real renderers give the same result as before."""

import ast
import itertools
import os
import re
import subprocess

import html5lib
import pytest
import typst
from docutils import nodes
from docutils.core import publish_doctree
from markdown_it import MarkdownIt

from csc_core import Engine
from csc_core.fixing.excerpt import Excerpt
from csc_core.proofreading.terms import TermChecker
from csc_lsp.lsp.ignoring import ignoring

ENGINE = Engine(checkers=[TermChecker({"帐号": "账号"})])


def ignored(source, language):
    """The source after each offer."""
    findings = ENGINE.check(source, language)
    for finding in findings:
        if way := ignoring(Excerpt.around(source, finding, language)):
            changed = way.apply(source)
            assert len(ENGINE.check(changed, language)) < len(findings)
            yield changed


def html(source):
    tree = html5lib.parse(source)
    options = {"omit_optional_tags": False, "escape_rcdata": True}
    return re.sub("<!--.*?-->", "", html5lib.serialize(tree, **options))


def markdown(source):
    parser = MarkdownIt().enable("table")
    pairs = itertools.pairwise(parser.parse(source))
    titles = [inline.content for tag, inline in pairs if tag.type == "heading_open"]
    return titles, html(re.sub("(?m)^<!--.*-->\n", "", parser.render(source)))


def rst(source):
    tree = publish_doctree(source, settings_overrides={"report_level": 5})
    for node in list(tree.findall(lambda n: isinstance(n, nodes.comment | nodes.system_message))):
        node.parent.remove(node)
    return tree.pformat()


def svg(source):
    return typst.compile(source.encode(), format="svg", ignore_system_fonts=True)


def python(source):
    return ast.dump(ast.parse(source))


BLOCKS = {
    "markdown": (markdown, [
        "帐号\n帐号  \n帐号\\\n帐号", "# 帐号", "## 帐号 ##", "帐号\n===",
        "- 帐号\n- 帐号\n\n  帐号",
        "2. 帐号\n   > 帐号", "帐号|b\n-|-\n帐号|帐号|", "![帐号\n甲](x)", "[帐号\n甲](x 'a')",
        "*帐号*\n**帐号。**甲", "_甲 帐号\n乙_", "<title>帐号\n</title>", "<div>\n帐号\n</div>",
    ]),
    "html": (html, [
        "<title>帐号\n帐号</title>", "<p>帐号<pre>\na</pre>", "<p>帐号<textarea>\n帐号</textarea>",
        "<iframe>帐号\n</iframe>", "<select><option>帐号\n</select>",
        "<p>帐号&amp\n帐号<a\nb>甲</a>",
    ]),
    "restructuredtext": (rst, [
        "帐号", "1. 帐号\n\n2. 帐号", "#. 帐号", "- 帐号\n- 帐号", ".. _label:", "帐号\n====",
        "帐号\n  帐号", ":a: 帐号", "帐号::", "> 帐号", "  帐号", ".. class:: a", ".. note:: 帐号",
        "==== ====\n帐号 a\n\n帐号 b\n\n帐号 c\n==== ====", "-a  帐号", "| 帐号", "-----",
        "帐号\n====\n#. 帐号",
    ]),
    "typst": (svg, [
        "帐号\n帐号 \\\n*帐号*", "= 帐号", "+ 帐号\n+ 帐号\n  帐号", "#box[\n帐号\n]帐号",
        "帐号 `a\nb` 帐号",
    ]),
    "python": (python, [
        '"""帐号"""', 'def f():\n    """帐号\n    帐号\n    """', "a = 1  # 帐号",
        '"""帐号"""; a = """\nb"""', '"""帐号""" \\\n"b"', "#: 帐号\na = 1",
    ]),
}  # fmt: skip


@pytest.mark.parametrize("language", BLOCKS)
def test_every_pair_of_blocks_renders_the_same(language):
    render, blocks = BLOCKS[language]
    offers = 0
    for pair in itertools.product(blocks, repeat=2):
        source = "\n\n".join(pair) + "\n"
        expected = render(source)
        for changed in set(ignored(source, language)):
            assert render(changed) == expected, changed
            offers += 1
    assert offers >= len(blocks) ** 2 / 2


@pytest.mark.parametrize(("cleanup", "offers"), [("strip", 1), ("whitespace", 0), ("scissors", 0)])
def test_git_commits_the_same_message(tmp_path, cleanup, offers):
    def git(*arguments):
        env = os.environ | {"GIT_EDITOR": "true", "LC_ALL": "C", "GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")

    git("init", "-q")
    commit = ("commit", "--allow-empty", f"--cleanup={cleanup}", "--edit", "-m")
    git(*commit, "修复帐号")
    changed = list(ignored((tmp_path / ".git/COMMIT_EDITMSG").read_text("utf-8"), "git-commit"))
    assert len(changed) == offers
    for message in changed:
        git(*commit, message)
        assert git("log", "-1", "--format=%B").strip() == "修复帐号"


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("javascript", "<p>\n{/* 帐号 */}\n</p>", "<p>\n{/* 帐号 csc:ignore */}\n</p>"),
        ("javascript", "a = <p>{b}<br/>\n// 帐号\n</p>", None),
        ("javascript", "a = <p>b</p>\n// 帐号", "a = <p>b</p>\n// 帐号  // csc:ignore"),
        ("java", "/** 帐号 */\nint a;", "// csc:ignore-next-line\n/** 帐号 */\nint a;"),
        ("java", "/**\n * 帐号\n */\nint a;", None),
        ("csharp", "/// 甲\n/// 帐号\nint a;", None),
        ("go", "// 帐号\nfunc A() {}", "//csc:ignore-next-line\n// 帐号\nfunc A() {}"),
        ("c", "// 帐号 \\\nint a;", None),
        ("elixir", '@doc """\n帐号\n"""', None),
        ("php", "<?php // 帐号 ?> a\n", None),
        ("latex", "\\begin{shown}\n帐号\n\\end{shown}", None),
        ("html", "<p>{a ? '帐号'\n: b}</p>", None),
        ("markdown", '!!! note "帐号"\n', None),
        ("markdown", "---\ntitle: 请登录帐号\n---\n", None),
        ("markdown", "```python\n# 请登录帐号\n```\n", None),
        ("markdown", '{{< figure caption="请登录帐号" >}}\n', None),
        ("json", '{\n"a": "请登录帐号"\n}', None),
        ("json", "{\n// 请登录帐号\n}", None),
        ("yaml", "a: |\n  请登录帐号\n  # 请登录帐号\n", None),
        ("toml", 'a = """\n请登录帐号\n# 请登录帐号\n"""', None),
        ("properties", "a=请登录帐号\\\n# 请登录帐号", None),
        ("properties", "# 请登录帐号", "# 请登录帐号  # csc:ignore"),
        ("po", 'msgid "a"\nmsgstr "请登录帐号"', None),
        ("strings", '"a" = "请登录帐号";', None),
        ("xml", '<resources><string name="a">请登录帐号</string></resources>', None),
        ("python", 'a = "请登录帐号"', 'a = "请登录帐号"  # csc:ignore'),
        ("go", "var a = `\n请登录帐号\n`", None),
        ("javascript", "a = `\n// 请登录帐号\n`", None),
        ("python", 'a = \\\n  """请登录帐号\n  """', None),
        ("html", '<script>\na = "请登录帐号"\n</script>', None),
        ("html", '<img alt="请登录帐号\n再继续">', None),
        ("vue", "<script>\n// 请登录帐号\n</script>", None),
        ("vue", '<template><a title="请登录帐号"/></template>', None),
        ("vue", '<template lang="pug">\np 请登录帐号。\n</template>', None),
        ("vue", "<template><p>请登录帐号 <b>a</b></p></template>", None),
        (
            "vue",
            "<template>请登录帐号。</template>",
            "<template>请登录帐号<!-- csc:ignore -->。</template>",
        ),
        ("astro", '---\nconst a = "请登录帐号。"\n---\n', None),
        ("asciidoc", "请登录帐号。", None),
        ("org", "请登录帐号。", None),
    ],
)
def test_comments_that_readers_would_see(language, source, expected):
    assert next(ignored(source, language), None) == expected
