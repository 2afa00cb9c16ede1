"""The order of work, with a stand-in for the model that reads one sentence a batch."""

import asyncio
import re
from types import SimpleNamespace

import pytest
from lsprotocol import types as lsp

from csc_core import Finding, Rule
from csc_lsp.lsp import scheduler
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.positions import Counting, Text
from csc_lsp.lsp.preview import part_around


class Desk:
    """A scheduler whose clock moves only as sentences are read, or as the test says."""

    def __init__(self):
        self.now, self.read, self.published = 0.0, [], []
        self.sizes = []
        self.layers = 1  # of a tenth of a second each
        self.scheduler = scheduler.Scheduler(self.check, self.sift, self.publish)

    async def check(self, document, source, progress):
        self.checked = self.now, len(source)
        self.sizes.append(len(source))
        if source.startswith("0") and "坏" in source:  # a part that fails
            return None
        sentences = re.findall("[一-龥][^。]*。?", source)
        unread = [sentence for sentence in sentences if sentence not in self.read]
        for done, sentence in enumerate(unread):
            for _ in range(self.layers):
                progress(done, len(unread))
                await asyncio.sleep(0)
                self.now += 0.1
            self.read.append(sentence)
        return [
            Finding(*match.span(), Rule.MISSING if match[0] == "漏" else Rule.SOUND, 1.0, ())
            for match in re.finditer("错|漏|应(?=[a-z])", source)
        ]

    async def sift(self, document, source, findings):
        return findings

    def publish(self, document):
        self.published.append((document.uri, "".join(map(document.flagged, document.findings))))

    def open(self, name, string):
        document = Document(name, None, "plaintext", 1, Text(Counting()).replaced(0, 0, string))
        self.scheduler.add(document)
        return document

    def type(self, document, string):
        document.apply(lsp.TextDocumentContentChangeWholeDocument(document.text.string + string))
        self.scheduler.edited(document)

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                self.now += 0.001
                self.scheduler._wake.set()  # its timers run on the real clock
                await asyncio.sleep(0)

    async def next_published(self):
        count = len(self.published)
        await self.until(lambda: len(self.published) > count)
        return self.published[count]


@pytest.fixture
async def desk(monkeypatch):
    clock = SimpleNamespace(perf_counter=lambda: 0.0)
    monkeypatch.setattr(scheduler, "time", clock)
    desk = Desk()
    clock.perf_counter = lambda: desk.now
    monkeypatch.setattr(scheduler, "COMPOSING_SECONDS", 0.5)
    running = asyncio.create_task(desk.scheduler.run())
    yield desk
    running.cancel()


def book(sentences):
    return "".join(f"第{n}句{'错' if n % 10 == 0 else '对'}了。" for n in range(sentences))


async def test_a_long_first_check_shows_results_as_they_come_and_reads_nothing_twice(desk):
    desk.open("book", book(300))
    _, first = await desk.next_published()
    assert 0 < len(first) < 30 and len(desk.read) < 100
    await desk.until(lambda: desk.published[-1] == ("book", "错" * 30))
    assert len(desk.read) == 300


async def test_the_edited_document_goes_before_the_backlog(desk):
    note = desk.open("note", "对。")
    await desk.next_published()
    desk.open("book", book(300))
    await desk.until(lambda: len(desk.read) == 4)
    desk.type(note, "又错。")
    assert await desk.next_published() == ("note", "错")
    assert len(desk.read) <= 6


async def test_the_edited_sentence_goes_before_the_rest_of_its_document(desk):
    document = desk.open("book", book(300))
    await desk.next_published()
    read = len(desk.read)
    desk.type(document, "末句错了。")
    await desk.until(lambda: document.findings[-1].end == len(document.text.string) - 2)
    assert len(desk.read) <= read + 2


async def test_so_it_does_in_a_document_that_was_just_opened(desk):
    document = desk.open("book", book(300))
    desk.type(document, "末句错了。")
    assert await desk.next_published() == ("book", "错")
    assert desk.read == ["末句错了。"]


async def test_a_part_that_fails_leaves_the_rest_to_be_checked(desk):
    desk.type(desk.open("book", book(300)), "坏了。")
    await desk.until(lambda: desk.read)
    assert desk.read == ["第0句错了。"]


async def test_in_a_book_the_edited_sentence_is_checked_amid_little_else(desk):
    document = desk.open("book", "错。\n" + "对了。\n" * 100_000)
    await desk.next_published()
    desk.sizes.clear()
    desk.type(document, "又错。")
    assert await desk.next_published() == ("book", "错错")
    assert desk.sizes[0] < 100_000
    await desk.until(lambda: desk.sizes[-1] == len(document.text.string))
    assert desk.published[-1] == ("book", "错错")


@pytest.mark.parametrize(("typed", "waits"), [("还没写完", True), ("写完了。", False)])
async def test_only_an_unfinished_sentence_waits_for_more(desk, typed, waits):
    desk.type(desk.open("note", ""), typed)
    await desk.next_published()
    assert (desk.checked[0] >= scheduler.DEBOUNCE) == waits


async def test_a_finished_sentence_never_waits_for_the_backlog(desk):
    desk.layers = 2
    desk.open("book", book(300))
    note = desk.open("note", "")
    for number in range(30):
        desk.type(note, f"又{number}句。")
        typed = desk.now
        await desk.until(lambda: desk.read[-1:] == [f"又{number}句。"])  # noqa: B023
        assert desk.now - typed < 0.35
        await desk.until(lambda: desk.now - typed > 0.35)  # noqa: B023


@pytest.mark.parametrize("layers", [1, 12])
async def test_steady_typing_does_not_starve_the_backlog(desk, layers):
    desk.layers = layers
    other, note = desk.open("other", book(11)), desk.open("note", "")
    while not other.findings:
        desk.type(note, "字")
        await desk.next_published()
        assert desk.now < 60 * layers


async def test_stale_results_are_dropped(desk):
    edited, closed = desk.open("edited", "错。"), desk.open("closed", "也错。")
    await asyncio.sleep(0)
    desk.scheduler.remove(closed)
    await desk.until(lambda: desk.read)
    desk.type(edited, "又错。")
    assert await desk.next_published() == ("edited", "错错")
    assert len(desk.published) == 1


async def test_findings_beside_pinyin_wait_until_it_has_stood_a_while(desk):
    document = desk.open("note", "错了，我们应")
    await desk.next_published()
    desk.type(document, "gai")
    assert await desk.next_published() == ("note", "错")
    assert await desk.next_published() == ("note", "错应")


async def test_nothing_is_missing_from_an_unfinished_end(desk):
    document = desk.open("note", "")
    desk.type(document, "这里漏")
    assert await desk.next_published() == ("note", "")
    desk.type(document, "。")
    assert await desk.next_published() == ("note", "漏")


def test_a_part_keeps_the_markup_around_it():
    source = "甲。\n\n```\n乙。丙\n丁。戊。\n```"
    part = part_around(source, source.index("丁"), 0)
    assert part.isolate(source) == (0, "0。\n\n```\n0。丙\n丁。0。\n```")


async def test_spare_work_gives_way_to_an_edit_but_is_not_starved_by_typing(desk):
    note = desk.open("note", "对。")
    await desk.next_published()
    attempts = []

    async def work(progress):
        attempts.append(desk.now)
        for done in range(3):
            progress(done, 3)
            desk.type(note, "对")
            await asyncio.sleep(0)
        return "done"

    spare = asyncio.create_task(desk.scheduler.in_spare_time(work))
    await desk.until(spare.done)
    assert spare.result() == "done" and len(attempts) > 2
    assert attempts[-2] - attempts[0] <= scheduler.PATIENCE < attempts[-1] - attempts[0] + 0.01
