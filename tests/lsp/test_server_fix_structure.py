"""Quick fixes leave tables, titles and links as they render."""

import pytest
from fixed_structure import DOCUMENTS, TERMS
from lsp_client import FIXED

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_structure_survives_one_fix_and_all(start, tmp_path):
    client = await start()
    await client.initialize({**FIXED, "replace": TERMS})
    for name, source, rendered in DOCUMENTS:
        for n, title in enumerate(["Change", "in all"]):
            buffer = client.open(tmp_path / f"{n}{name}", source, name.removeprefix("a."))
            before = await buffer.flagged()
            await buffer.take("按装\n", title)
            assert len(await buffer.flagged()) < len(before)
            assert rendered(buffer.text) == rendered(source)
