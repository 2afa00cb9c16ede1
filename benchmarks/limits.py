"""CPU seconds and peak memory of `csc-lsp check` on huge and absurd files, with no model.

python benchmarks/limits.py    (on Linux)
"""

import random
import tempfile
from pathlib import Path

from command import check

SENTENCE = "修改配置文件之后，需要重启服务才能生效。"
SETTINGS = """
disable = ["sound", "shape", "particle", "pronoun", "missing", "extra", "order", "word"]
replace = { "帐号" = "账号" }
"""
FILES = {  # name: what is repeated, and megabytes
    "too-large.txt": (SENTENCE.encode(), 60),
    "binary.txt": (random.Random(0).randbytes(10_000), 49),
    "nested.md": (b">", 49),
    "nested.tex": (b"{", 49),
    "stalling.java": ("我们<b>已经".encode(), 1),
    "one-line.md": ("没有标点的文字".encode(), 10),
    "novel.txt": (f"\u3000\u3000{SENTENCE * 3}\r\n".encode("gb18030"), 10),
    "manual.md": (
        f"## 标题 NUMBER\n\n{SENTENCE}**注意** `a`\n\n- [{SENTENCE}](a)\n\n".encode(),
        10,
    ),
}


def main() -> None:
    print(f"{'':16}{'MB':>4}{'exit':>6}{'seconds':>9}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".csc.toml").write_text(SETTINGS, "utf-8")
        for name, (unit, megabytes) in FILES.items():
            path = Path(folder, name)
            copies = megabytes * 10**6 // len(unit)
            with path.open("wb") as file:  # numbered, since repeated Markdown is read only once
                if b"NUMBER" in unit:
                    file.writelines(unit.replace(b"NUMBER", b"%06d" % n) for n in range(copies))
                else:
                    file.write(unit * copies)
            status, _, seconds, peak = check(path, may_fail=True)
            print(f"{name:16}{megabytes:4}{status:6}{seconds:9.1f}{peak:9.0f}", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
