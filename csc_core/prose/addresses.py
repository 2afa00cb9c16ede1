"""URLs, e-mail addresses and paths, which are left alone in every format."""

from csc_core.text.characters import HAN

# Chinese often follows an address with no space, so it is part of one only after a separator.
_TAIL = r"(?:[!#-&*-;=?-Z\\^_a-z|~]++|(?<=[/\\=#?&_%+:-])\w++|\([\w%-]*+\))++"
_ABSOLUTE = (
    rf"(?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|www\.|mailto:|[A-Z]:\\|(?:[~@]|\.\.?)/){_TAIL}"
    r"|[A-Za-z0-9_.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
)

# A slash also means "or", as in 输入/输出 and TCP/IP协议, so a relative path needs a second sign.
_FOLDERS = r"(?:[\w.-]{1,40}+[/\\]){0,12}+"
_LATIN_FOLDER = r"[/\\]?[a-z._][A-Za-z0-9_.-]{1,40}+[/\\]"
_CHINESE_NAME = rf"[\w-]{{0,40}}[{HAN}](?:[-_][A-Za-z0-9_-]{{1,12}}+|[vV]?[0-9]{{1,8}}+)?"
_DOT = r"(?<![为為成是的和或及与與在用到改])\."  # 导出为.pdf speaks of the extension itself
_EXTENSION = rf"{_DOT}[a-z][a-z0-9]{{0,7}}+(?![A-Za-z0-9])"
_DOCUMENT = "md|txt|pdf|docx?|xlsx?|pptx?|csv|html|png|jpe?g|gif|svg|zip|json|ya?ml|tex|ipynb|py|sh"
_FROM_LATIN_FOLDER = (
    rf"{_LATIN_FOLDER}{_FOLDERS}(?:(?:{_CHINESE_NAME}|(?![A-Za-z])[\w-]{{1,40}}+){_EXTENSION}"
    rf"|[A-Za-z0-9_-]{{1,40}}+{_EXTENSION}|(?:(?![A-Za-z])[\w-]{{1,12}}+(?=\s)|(?![\w.])))"
)
_FROM_ANY_WORD = (
    rf"(?<![\w.-])(?:[\w.-]{{1,12}}+[/\\](?=[\w.-]){_FOLDERS}"
    rf"(?:(?:{_CHINESE_NAME}|[A-Za-z0-9_-]{{1,40}}+){_EXTENSION}|(?![\w.])(?=\s|$))"
    rf"|(?<![^\s“「《（(：])(?=[\w-]{{1,16}}+\.){_CHINESE_NAME}{_DOT}(?:{_DOCUMENT})(?!\w))"
)
_FROM_SLASH = rf"[/\\]{_FOLDERS}{_CHINESE_NAME}{_EXTENSION}"

ADDRESS = (
    rf"(?<![A-Za-z0-9_.+/-])(?:{_ABSOLUTE}|{_FROM_LATIN_FOLDER}|{_FROM_ANY_WORD})|{_FROM_SLASH}"
)
