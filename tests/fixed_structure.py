"""What readers see of a document, by real renderers, and documents to fix."""

import re
from urllib.parse import unquote

from docutils import nodes
from docutils.core import publish_doctree
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

# One that keeps its width, one that shrinks, one that grows, and one that turns narrow.
TERMS = {"帐号": "账号", "的的": "的", "按装": "安装程序", "派森": "Py3"}

RST = """\
按装
====

见 `按装`_ 、 按装_ 、 `这里 <按装_>`__ 和 别名_ ，不是 ``按装_`` 。

.. _别名: 按装_

+----------+------+
| 我的的书 | 按装 |
+==========+======+
| 派森和 按装_    |
+----------+------+

========  ======  ====
甲        乙      丙
========  ======  ====
我的的书  按装    帐号
派森      按装_   一
========  ======  ====
"""

MARKDOWN = """\
[一](#按装) [二](#按装-1) [三][r] <a href="#%E6%8C%89%E8%A3%85">四</a> `[五](#按装)`

# 按装

按装
---

[r]: #按装-1
"""


def replaced(text):
    return re.sub("|".join(TERMS), lambda match: TERMS[match[0]], text)


def rst_shape(source):
    """Each element with its text, and each reference with the place that it leads to."""
    quiet = {"report_level": 2, "halt_level": 2, "doctitle_xform": False, "warning_stream": False}
    tree = publish_doctree(source.lstrip("\ufeff"), settings_overrides=quiet)
    for remark in list(tree.findall(nodes.system_message)):  # anything worse has raised
        remark.parent.remove(remark)
    sections = list(tree.findall(nodes.section))
    places = {name: n for n, section in enumerate(sections) for name in section["ids"]}
    return [
        (
            node.tagname,
            replaced(node.astext()) if isinstance(node, nodes.TextElement) else "",
            node.get("refuri") or places.get(node.get("refid")),
            node.get("morecols"),
            node.get("morerows"),
        )
        for node in tree.findall(nodes.Element)
        if not isinstance(node, nodes.target)
    ]


def markdown_links(source):
    """The number of the heading that each link leads to, or else its address."""
    page = MarkdownIt().use(anchors_plugin, max_level=6).render(source.lstrip("\ufeff"))
    ids = [f"#{anchor}" for anchor in re.findall(r'<h\d id="(.*?)"', page)]
    links = [unquote(link) for link in re.findall(r'<a href="(.*?)"', page)]
    return [ids.index(link) if link in ids else link for link in links]


DOCUMENTS = [("a.rst", RST, rst_shape), ("a.md", MARKDOWN, markdown_links)]
