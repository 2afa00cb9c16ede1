import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from lxml import etree
from prerequisites import missing

pytestmark = pytest.mark.usefixtures("terms_only")

SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    f'xmlns:mc="{SCHEMAS}/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"'
)
TERMS = '"登陆" = "登入", "按按装" = "按装", "数库" = "数据库", "据表" = "数据表"'
MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script"
  script:name="Module1" script:language="StarBasic">
Sub Review(source, verdict, target)
  Dim options(0) As New com.sun.star.beans.PropertyValue
  options(0).Name = "FilterName"
  options(0).Value = "OpenDocument Text Flat XML"
  doc = StarDesktop.loadComponentFromURL(source, "_blank", 0, Array())
  helper = createUnoService("com.sun.star.frame.DispatchHelper")
  action = ".uno:" + verdict + "AllTrackedChanges"
  helper.executeDispatch(doc.CurrentController.Frame, action, "", 0, Array())
  doc.storeToURL(target, options())
  doc.close(True)
End Sub
Sub Main
{calls}
  StarDesktop.terminate()
End Sub
</script:module>"""


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def with_body(name, *paragraphs):
    """A file from Word's own template, with these as the XML of its paragraphs."""
    document = docx.Document()
    for paragraph in paragraphs:
        document.element.body[-1].addprevious(
            etree.fromstring(f"<w:p {NAMESPACES}>{paragraph}</w:p>")
        )
    document.save(name)


def reviewed_in_libreoffice(*reviews):
    """The paragraphs of each (file, "Accept" or "Reject") once that is done to all its changes."""
    if not shutil.which("soffice"):
        missing("LibreOffice is not installed")
    profile, here = Path("../profile").resolve(), Path.cwd().as_uri()
    office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=120)
    calls = "\n".join(
        f'Review("{here}/{name}", "{verdict}", "{here}/{n}.fodt")'
        for n, (name, verdict) in enumerate(reviews)
    )
    (profile / "user/basic/Standard/Module1.xba").write_text(MACRO.format(calls=calls))
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, timeout=120)
    roots = [etree.parse(f"{n}.fodt") for n in range(len(reviews))]
    assert not any(root.findall(".//{*}changed-region") for root in roots)
    return [
        "|".join("".join("".join(p.itertext()).split()) for p in root.iter("{*}p"))
        for root in roots
    ]


def test_positions_count_in_the_paragraphs(csc):
    deleted = '<w:del w:id="1" w:author="甲"><w:r><w:delText>帐号</w:delText></w:r></w:del>'
    field = "<w:r><w:instrText>帐号</w:instrText></w:r>"
    formula = "<m:oMath><m:r><m:t>帐号</m:t></m:r></m:oMath>"
    split = run("😀帐", "<w:b/>") + deleted + field + run("号")
    with_body("a.docx", run("第一段的帐"), run("号"), "", run("帐") + formula + run("号") + split)
    Path("~$a.docx").write_bytes(b"\0 Word's lock file")
    [finding] = csc("check", ".", "--format", "json").findings
    assert [finding[key] for key in ("line", "column", "start", "end")] == [4, 4, 12, 14]


def test_a_text_box_is_read_once_and_fixed_in_both_its_copies(csc):
    box = f"<w:pict><w:txbxContent><w:p>{run('帐号')}</w:p></w:txbxContent></w:pict>"
    choices = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    with_body("a.docx", f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>")
    assert csc("fix", "a.docx", stdin=b"y\n").status == 0
    assert ZipFile("a.csc.docx").read("word/document.xml").decode().count(">账<") == 2


def test_the_original_and_an_earlier_copy_are_left_alone(csc):
    with_body("a.docx", run("帐号"))
    original = Path("a.docx")
    original.chmod(0o600)
    data = original.read_bytes()
    assert "a.csc.docx" in csc("fix", ".", stdin=b"y\n").err
    assert original.read_bytes() == data and Path("a.csc.docx").stat().st_mode & 0o777 == 0o600
    assert csc("check", "a.csc.docx").status == 0
    again = csc("fix", ".", stdin=b"y\n")
    assert (again.status, again.out) == (2, "") and "exists already" in again.err
    assert "no patch" in csc("fix", "--diff", "a.docx").err


def test_in_libreoffice_rejecting_gives_the_original_and_accepting_the_fix(csc, write):
    write(".csc.toml", Path(".csc.toml").read_text("utf-8").replace('"登陆" = "登入"', TERMS))
    inserted = f'<w:ins w:id="7" w:author="甲">{run("他的帐号和数库")}</w:ins>'
    box = f"<v:textbox><w:txbxContent><w:p>{run('框里的帐号')}</w:p></w:txbxContent></v:textbox>"
    with_body(
        "a.docx",
        run("请登", "<w:b/>") + run("陆帐号，按按装数库 &amp; 据表"),
        "<w:r><w:t>据表</w:t><w:tab/><w:t>帐号</w:t><w:br/><w:t>登陆</w:t></w:r>",
        f'<w:hyperlink w:anchor="x">{run("链接的帐号")}</w:hyperlink>{inserted}',
        f'<w:r><w:pict><v:shape style="width:90pt;height:30pt">{box}</v:shape></w:pict></w:r>',
    )
    document = docx.Document("a.docx")
    document.add_table(1, 1).cell(0, 0).text = "表里的帐号"
    document.sections[0].header.paragraphs[0].text = "页眉的帐号"
    document.sections[0].footer.paragraphs[0].text = "页脚的登陆"
    document.save("a.docx")
    assert "fixed 15 of 15" in csc("fix", "a.docx", stdin=b"y\n" * 15).err
    reviews = [
        (name, verdict) for verdict in ("Reject", "Accept") for name in ("a.docx", "a.csc.docx")
    ]
    original, rejected, fixed, accepted = reviewed_in_libreoffice(*reviews)
    assert rejected == original
    assert fixed.count("帐号") == 8  # the text box counts in its anchor too
    for old, new in [
        ("帐", "账"),
        ("陆", "入"),
        ("按按", "按"),
        ("据表", "数据表"),
        ("数库", "数据库"),
    ]:
        fixed = fixed.replace(old, new)
    assert accepted == fixed


def zipped(**parts):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED, compresslevel=1) as file:
        for name, content in parts.items():
            file.writestr(f"word/{name}.xml", content)
    return data.getvalue()


def test_notes_follow_the_body(found):
    part = f"<w:part {NAMESPACES}><w:p>{run('帐号')}</w:p></w:part>"
    Path("a.docx").write_bytes(zipped(endnotes=part, footnotes=part, styles=part, document=part))
    assert found("a.docx") == ["a.docx:1", "a.docx:2", "a.docx:3"]


def test_refusals_name_their_cause(csc):
    compound = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500)
    bomb = zipped(document=b" " * 60_000_000)
    size = (60_000_000).to_bytes(4, "little")
    for name, data, cause in [
        ("a.doc", compound, "old .doc"),
        ("a.docx", compound + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", bomb, "zip bomb"),
        ("a.docx", bomb.replace(size, (9).to_bytes(4, "little")), "damaged"),
        ("a.docx", zipped(document=b"<a/>" * 4_000_000), "zip bomb"),
        ("a.docx", zipped(document='<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "document type"),
        ("a.docx", zipped(document="<a><altChunk/></a>"), "imported text"),
        ("a.docx", zipped(document="<a>"), "damaged"),
        ("a.docx", zipped(styles="<a/>"), "no document"),
        ("a.docx", b"", "not a Word file"),
    ]:
        Path(name).write_bytes(data)
        outcome = csc("check", name)
        assert outcome.status == 2 and cause in outcome.err
