"""Bring the PO files in step with the texts that the code marks: python tools/messages.py

New texts get an empty entry, and unused ones go. An empty Traditional entry is drafted from the
Simplified one. Entries are sorted and name no source line, so that changes merge well.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import polib
from opencc import OpenCC

from csc_core.catalogue import FOLDER, SIMPLIFIED, TRADITIONAL, translations

ROOT = Path(__file__).parents[1]
_MARKS = {"_": 0, "N_": 0, "plural": 1}  # each with the argument that is translated
# What OpenCC writes, and what Taiwan's software says.
_GLOSSARY = """
    片語>詞組 引數>參數 許可權>權限 查詢>尋找 檢視>查看 二進位制>二進位 隻讀>唯讀 只讀>唯讀
    克隆>複製 倉庫>儲存庫 軟體包>套件 擴充套件>延伸模組 可選依賴>選用相依套件 自帶>內附 當前>目前
    退出碼>結束代碼 退出>結束 幫助>說明 撤銷>復原 重啟>重新啟動 日誌>記錄 註釋>註解 製表符>定位字元
    響應>回應 獲取>取得 生成>產生 聯網>連網 鉤子>掛鉤 補丁>修補檔 崩潰>異常終止 列表>清單
    拼寫>拼字 單詞>單字 本地>本機 設定檔案>設定檔 缺失>遺失 損壞>損毀 識別>辨識 臺>台
"""
_TAIWAN = dict(pair.split(">") for pair in _GLOSSARY.split())


def marked_texts() -> set[str]:
    files = (f for folder in ("csc_core", "server", "tools") for f in (ROOT / folder).rglob("*.py"))
    return {text for file in files for text in _marked_in(file)} | extension_texts()


def extension_texts() -> set[str]:
    files = (ROOT / "editors" / "vscode" / "src").rglob("*.ts")
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    return set(re.findall(r'l10n\.t\(\s*"(.+?)"', code))


def _marked_in(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and node.func.id in _MARKS
        ):
            text = node.args[_MARKS[node.func.id]]
            if isinstance(text, ast.JoinedStr):
                raise SystemExit(f"{file}:{node.lineno}: an f-string cannot be translated")
            if isinstance(text, ast.Constant):
                yield str(text.value)


def write(language: str, texts: dict[str, str]) -> None:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
    catalogue.extend(polib.POEntry(msgid=key, msgstr=texts[key]) for key in sorted(texts))
    (FOLDER / f"{language}.po").write_text(str(catalogue), encoding="utf-8", newline="\n")


def drafted(simplified: str) -> str:
    text = OpenCC("s2twp").convert(simplified).translate(str.maketrans("“”‘’", "「」『』"))
    return re.sub("|".join(_TAIWAN), lambda word: _TAIWAN[word[0]], text)


def main() -> None:
    simplified = {text: translations(SIMPLIFIED).get(text, "") for text in marked_texts()}
    traditional = {
        text: translations(TRADITIONAL).get(text) or drafted(chinese)
        for text, chinese in simplified.items()
    }
    write(SIMPLIFIED, simplified)
    write(TRADITIONAL, traditional)
    for text in sorted(text for text, chinese in simplified.items() if not chinese):
        print(f"to translate in {SIMPLIFIED}.po: {text}")


if __name__ == "__main__":
    main()
