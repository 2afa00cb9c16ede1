"""Servers that tests share, since starting one is most of a test's cost."""

from contextlib import AsyncExitStack

import pytest_asyncio
from lsp_client import FIXED, running


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def small(tmp_path_factory):
    """A server with the small model and default settings."""
    async with running(tmp_path_factory.mktemp("home")) as client:
        await client.initialize({"model": "small"})
        yield client


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def fixed(tmp_path_factory):
    """A server that flags 帐号 and nothing else."""
    async with running(tmp_path_factory.mktemp("home")) as client:
        await client.initialize(FIXED)
        yield client


@pytest_asyncio.fixture(loop_scope="session")
async def start(tmp_path):
    """Starts servers of a test's own, not yet initialized."""
    async with AsyncExitStack() as stack:
        yield lambda **options: stack.enter_async_context(running(tmp_path / "home", **options))
