"""CPU seconds that each extractor takes for a megabyte: ordinary, on one line, and absurd.

python benchmarks/extractors.py [--megabytes N] [LANGUAGE...]
"""

import argparse
import time
from contextlib import suppress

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
    log("total", sum);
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
    "python": f'def total(items):\n    """{SENTENCE}"""\n    result = 0  # {SENTENCE}\n'
    "    for item in items:\n        result += weight(item.kind) * item.value\n\n",
    "shellscript": f'# {SENTENCE}\nif [ -f "$file" ]; then\n    cp "$file" backup/\nfi\n',
    "yaml": f"# {SENTENCE}\nserver:\n  ports: [80, 443]\n  name: example\n",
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


def seconds_per_megabyte(language: str, unit: str, megabytes: float, opener: str = "") -> float:
    source = opener + unit * int(megabytes * 1e6 / len(unit.encode())) + SENTENCE
    start = time.process_time()
    with suppress(CscError):  # nesting may be refused
        extract(source, language)
    return (time.process_time() - start) / megabytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(ORDINARY))
    parser.add_argument("--megabytes", type=float, default=1.0)
    args = parser.parse_args()
    print(f"{'':18}{'ordinary':>10}{'one line':>10}{'nested':>10}")
    slowest = 0.0
    for language in args.languages:
        unit = ORDINARY[language]
        extract(unit, language)  # imports and compiles
        opener = unit[: unit.index(SENTENCE)]
        times = [
            seconds_per_megabyte(language, unit, args.megabytes),
            seconds_per_megabyte(language, "没有标点的文字", args.megabytes, opener),
        ]
        if language in NESTING:
            times.append(seconds_per_megabyte(language, NESTING[language], args.megabytes))
        print(f"{language:18}" + "".join(f"{seconds:10.2f}" for seconds in times), flush=True)
        slowest = max(slowest, *times)
    return int(slowest > BUDGET)


if __name__ == "__main__":
    raise SystemExit(main())
