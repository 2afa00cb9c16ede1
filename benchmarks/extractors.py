"""CPU seconds that each extractor takes for a megabyte: ordinary, on one line, and absurd.

Also how many times as long the ordinary megabyte takes as a tenth of it, and what an edit costs.

python benchmarks/extractors.py [--megabytes N] [LANGUAGE...]
"""

import argparse
import re
import time
from contextlib import suppress
from itertools import count
from statistics import median

from csc_core.errors import CscError
from csc_core.prose import extract

BUDGET = 2.0  # seconds a megabyte
SENTENCE = "修改配置文件之后，需要重启服务才能生效。"
_BRACED = f"""/**
 * {SENTENCE}
 * @param items {SENTENCE}
 */
int total(int count, Item items[]) {{
    int sum = 0;  // {SENTENCE}
    for (int i = 0; i < count; i++) {{
        sum += weight(items[i].kind) * items[i].value;
    }}
    log("总数是 %d", sum);
    return sum;
}}

"""
ORDINARY = {
    "plaintext": f"第一章 开始\n\n{SENTENCE * 4}\n{SENTENCE[:14]}\n{SENTENCE[14:]}\n\n",
    "markdown": f"## 标题\n\n{SENTENCE}**注意** `code` 和[链接](a.md)\n{SENTENCE}\n\n"
    f"- {SENTENCE}\n\n| 甲 | 乙 |\n|---|---|\n| 是 | 否 |\n\n```sh\nls -l\n```\n\n",
    "mdx": f"<Tab value={{1}}>\n\n{SENTENCE}**注意** {{name}} {SENTENCE}\n\n</Tab>\n\n",
    "html": f'<div class="a"><p>{SENTENCE}<b>注意</b>&nbsp;<a href="a">链接</a></p></div>\n',
    "latex": f"\\section{{标题}}\n{SENTENCE}\\emph{{注意}} $x^2$~\\cite{{a}}\n{SENTENCE}\n\n",
    "typst": f"= 标题\n{SENTENCE} *注意* $x^2$ @a #f(a: 1)[内容]\n{SENTENCE}\n\n",
    "restructuredtext": f"标题\n====\n\n{SENTENCE} **注意** ``code``\n\n.. note:: {SENTENCE}\n\n",
    "git-commit": f"{SENTENCE}\n\n- {SENTENCE}\n# {SENTENCE}\n",
    "srt": f"1\n00:00:01,000 --> 00:00:02,000\n<i>{SENTENCE}</i>\n\n",
    "vtt": f"00:01.000 --> 00:02.000\n<v 甲>{SENTENCE}\n\n",
    "ass": f"Dialogue: 0,0:00:01.00,0:00:03.00,A,,0,0,0,,{{\\b1}}{SENTENCE}\n",
    "asciidoc": f"== 标题\n\n{SENTENCE} *注意* `code` <<a,链接>>\n\n* {SENTENCE}\n\n",
    "org": f"* 标题\n{SENTENCE} *注意* =code= [[a][链接]]\n\n- {SENTENCE}\n\n",
    "bibtex": f"@book{{a,\n  title = {{{SENTENCE}}},\n  author = {{甲}},\n  year = 2020,\n}}\n",
    "python": f'def total(items):\n    """{SENTENCE}"""\n    result = 0  # {SENTENCE}\n'
    "    for item in items:\n        result += weight(item.kind) * item.value\n\n",
    "shellscript": f'# {SENTENCE}\nif [ -f "$file" ]; then\n    cp "$file" backup/\nfi\n',
    "yaml": f"# {SENTENCE}\nserver:\n  ports: [80, 443]\n  hint: {SENTENCE}\n",
    "json": f'{{"hint": "{SENTENCE}", "ports": [80, 443], "ok": "确定 {{name}}"}},\n',
    "toml": f'[server]\nhint = "{SENTENCE}"\nports = [80, 443]\n',
    "ini": f"[server]\nhint = {SENTENCE}\nport = 80\n",
    "properties": f"server.hint={SENTENCE}\nserver.ok=\\u786e\\u5b9a\n",
    "po": f'#: a.c:1\nmsgid "Restart the service."\nmsgstr "{SENTENCE}"\n\n',
    "strings": f'/* A hint */\n"server.hint" = "{SENTENCE}";\n',
    "xml": f'<string name="server_hint">{SENTENCE}<b>注意</b></string>\n',
    "vue": f"<p class=\"a\" :title=\"'{SENTENCE}'\">{SENTENCE}{{{{ a || '没有' }}}}</p>\n",
    "svelte": f'<p class="a" title="{SENTENCE}">{SENTENCE}{{a || "没有"}}</p>\n',
    "php": f'<p>{SENTENCE}</p><?php echo "{SENTENCE} $name"; ?>\n',
    **dict.fromkeys(("c", "cpp", "csharp", "java", "javascript", "go", "rust", "swift"), _BRACED),
}
NESTING = {
    "markdown": ">",
    "mdx": "{",
    "html": "<div>",
    "latex": "\\emph{",
    "typst": "#f([",
    "restructuredtext": "- ",
}


_serial = count()


def document(unit: str, megabytes: float) -> str:
    """Each sentence is numbered, or Markdown's sections would be read only once."""
    copies = int(megabytes * 1e6 / len(unit.encode()))
    return re.sub("之后", lambda _: f"{next(_serial) % 10**6:06}", unit * copies)


def seconds(language: str, source: str) -> float:
    start = time.process_time()
    with suppress(CscError):  # nesting may be refused
        extract(source, language)
    return time.process_time() - start


def edit_milliseconds() -> tuple[float, float]:
    """Reading 30,000 characters of Markdown, and reading them again after an edit."""
    source = document(ORDINARY["markdown"], 0.1)[:30_000]
    first = seconds("markdown", source)
    at = source.index("。", 15_000)
    edited = (source[:at] + "字" * typed + source[at:] for typed in range(1, 21))
    return 1000 * first, 1000 * median(seconds("markdown", text) for text in edited)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(ORDINARY))
    parser.add_argument("--megabytes", type=float, default=1.0)
    args = parser.parse_args()
    size = args.megabytes
    print(f"{'':18}{'growth':>10}{'ordinary':>10}{'one line':>10}{'nested':>10}")
    slowest = 0.0
    for language in args.languages:
        unit = ORDINARY[language]
        extract(unit, language)  # imports and compiles
        tenth = sum(seconds(language, document(unit, size / 10)) for _ in range(10)) / 10
        opener = unit[: unit.index(SENTENCE)]
        sources = [document(unit, size), opener + document("没有标点的文字", size)]
        if language in NESTING:
            sources.append(document(NESTING[language], size) + SENTENCE)
        times = [seconds(language, source) / size for source in sources]
        row = [times[0] * size / tenth, *times]
        print(f"{language:18}" + "".join(f"{figure:10.2f}" for figure in row), flush=True)
        slowest = max(slowest, *times)
    print(
        "30,000 characters of Markdown: {:.1f} ms, after an edit {:.1f}".format(
            *edit_milliseconds()
        )
    )
    return int(slowest > BUDGET)


if __name__ == "__main__":
    raise SystemExit(main())
