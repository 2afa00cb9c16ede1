"""Converting between the two scripts."""

import subprocess
import sys

import pytest

from csc_core.chinese.text.script import to_simplified


@pytest.mark.parametrize(
    ("traditional", "simplified"),
    [
        ("他看著窗外，心裡想著那本著作。", "他看着窗外，心里想着那本著作。"),
        ("妳抬頭看那家店舖", "你抬头看那家店铺"),
        ("为什么他的么女这么說", "为什么他的幺女这么说"),
        ("乾隆的頭髮乾了", "乾隆的头发干了"),
    ],
)
def test_to_simplified(traditional, simplified):
    assert to_simplified(traditional) == simplified


def test_files_in_the_working_folder_are_not_taken_for_conversion_tables(tmp_path):
    for name in ("tw2s", "tw2s.json", "TSCharacters.txt"):
        (tmp_path / name).write_text("{}")
    code = "from csc_core.chinese.text.script import *; assert to_simplified('問題') == '问题'"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
