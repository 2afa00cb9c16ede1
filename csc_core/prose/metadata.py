"""The values that a reader gets to see among a page's metadata. The others are names."""

import re

from csc_core.prose.collector import TEMPLATE_TAG, Collector

_SHOWN_KEY = re.compile(
    r"(?i:.*(?:title|description|summary|excerpt|abstract|tagline|text|details|caption|message"
    r"|heading|headline|placeholder|[._-]label|[._-]alt|[._-](?:sub)?cap)"
    r"|alt|desc|intro|lead|content|footer|slogan)|.*[a-z](?:Label|Alt)|.*(?:标题|標題|描述|摘要|简介|簡介)"
)
_NAMING_KEY = re.compile(
    "(?i:tags?|categor(?:y|ies)|series|alias(?:es)?|slug|(?:perma)?link|url|path|id|authors?)"
)
_SENTENCE = re.compile("[，。；？！]")
ATTRIBUTE = re.compile(r"""(?<![^\s,{])(?P<name>[^\s,{=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_BOUND = (":", "@", "v-", "[", "(", "data-", "x-")  # such an attribute holds code or data
_NAMING_ATTRIBUTE = re.compile(
    r"(?i:class(?:Name)?|style|id|key|ref|slot|for|href|to|prop|pattern|(?:.*-)?(?:src|url|path|icon)"
    r"|wx:.*|data-test.*)"
)
_DATA_ATTRIBUTE = re.compile("name|value|type|data-.*")
_SHOWN_META = re.compile("""(?:description|title)["']""")


def is_shown(keys: tuple[str, ...], value: str) -> bool:
    """Whether a value of front matter is prose, by its key or else by its punctuation."""
    if not keys or any(map(_NAMING_KEY.fullmatch, keys)) or "[[" in value:
        return False
    return bool(
        _SHOWN_KEY.fullmatch(keys[-1]) or keys == ("hero", "name") or _SENTENCE.search(value)
    )


def is_shown_key(key: str) -> bool:
    return bool(_SHOWN_KEY.fullmatch(key))


def is_shown_attribute(name: str, value: str) -> bool:
    """Whether a component may show this attribute. It names its own, so most are taken to be."""
    if _NAMING_ATTRIBUTE.fullmatch(name):
        return False
    return not _DATA_ATTRIBUTE.fullmatch(name) or bool(_SENTENCE.search(value))


def read_attributes(out: Collector) -> None:
    """Read `alt="…"` and the like in a tag, a shortcode or a fence's options."""
    out.mask(rf"{TEMPLATE_TAG}|\$?\{{[^{{}}]*+\}}|<[^<>]*+>|\$[^$\s]++\$|\\[A-Za-z]++")
    hides_content = out.source.startswith("<meta") and not _SHOWN_META.search(out.source)
    for attribute in ATTRIBUTE.finditer(out.source):
        name = attribute["name"]
        is_data = name.startswith(_BOUND) or (name == "content" and hides_content)
        if _SHOWN_KEY.fullmatch(name) and not is_data:
            out.text_with_entities(attribute.start(2) + 1, attribute.end(2) - 1)
            out.end()
