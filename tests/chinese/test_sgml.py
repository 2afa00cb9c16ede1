import pytest

from csc_core.corpora.chinese import Pair, read_pairs
from csc_core.errors import CscError

BAKE_OFF_13 = """<DOC Nid="00001">
<P>遇到措折，不要怕措。</P>
<TEXT>
<MISTAKE wrong_position=3>
<WRONG>措折</WRONG>
<CORRECT>挫折</CORRECT>
</MISTAKE>
<MISTAKE wrong_position=9>
<WRONG>措</WRONG>
<CORRECT>错</CORRECT>
</MISTAKE>
</TEXT>
</DOC>
<DOC Nid="00002">
<P>A&amp;B 很好。</P>
<TEXT>
<MISTAKE wrong_position=0>
</MISTAKE>
</TEXT>
</DOC>
"""
BAKE_OFF_15 = """<ESSAY title="信">
<TEXT>
<PASSAGE id="A-1">遇到措折，不要怕措。</PASSAGE>
<PASSAGE id="A-2">A&B 很好。</PASSAGE>
</TEXT>
<MISTAKE id="A-1" location="3">
<WRONG>措折，不要怕措</WRONG>
<CORRECTION>挫折，不要怕错</CORRECTION>
</MISTAKE>
<MISTAKE id="A-1" location="9">
<WRONG>怕措</WRONG>
<CORRECTION>怕错</CORRECTION>
</MISTAKE>
</ESSAY>
"""
WANG = """<SENTENCE>
<TEXT>遇到措折，不要怕措。</TEXT>
<MISTAKE>
<LOCATION>9</LOCATION>
<WRONG>措</WRONG>
<CORRECTION>错</CORRECTION>
</MISTAKE>
<MISTAKE>
<LOCATION>3</LOCATION>
<WRONG>措</WRONG>
<CORRECTION>挫</CORRECTION>
</MISTAKE>
</SENTENCE>
<SENTENCE>
<TEXT>A&B 很好。</TEXT>
</SENTENCE>
"""


@pytest.mark.parametrize("source", [BAKE_OFF_13, BAKE_OFF_15, WANG])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gb18030", "\r"), ("utf-16", "\r\n")],
)
def test_each_layout_gives_the_same_pairs(tmp_path, source, encoding, newline):
    (tmp_path / "a.SGML").write_text(source, encoding=encoding, newline=newline)
    assert read_pairs(tmp_path / "a.SGML") == [
        Pair("遇到措折，不要怕措。", "遇到挫折，不要怕错。"),
        Pair("A&B 很好。", "A&B 很好。"),
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (WANG.replace(">3<", ">4<"), ":8: the text of <WRONG> is not at location 4"),
        (WANG.replace(">3<", ">三<"), ":8: a mistake needs a location"),
        (WANG.replace(">3<", ">9<"), ":8: two mistakes correct one character differently"),
        (WANG.replace("<CORRECTION>错</CORRECTION>", ""), ":3: a mistake needs"),
        (WANG.replace("</MISTAKE>", "", 1), ":3: <MISTAKE> is not closed"),
        (WANG.replace("</TEXT>", "", 1), ":2: <TEXT> is not closed"),
        (WANG[: WANG.rindex("</TEXT>")], ":15: <TEXT> is not closed"),
        (WANG[: WANG.rindex("</MISTAKE>")], ":8: <MISTAKE> is not closed"),
        (BAKE_OFF_15.replace('"A-1" location="9"', '"B" location="9"'), ":10: the mistake belongs"),
        ("好\t好\n", ":1: expected <PASSAGE>"),
    ],
)
def test_a_malformed_entry_names_its_line(tmp_path, source, message):
    (tmp_path / "a.sgml").write_text(source, encoding="utf-8")
    with pytest.raises(CscError, match=f"a.sgml{message}"):
        read_pairs(tmp_path / "a.sgml")
