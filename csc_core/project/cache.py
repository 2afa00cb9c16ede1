"""The result cache's store: values under keyed hashes, in a database that only its user can read.

Nothing here raises. A cache that is damaged, read-only, full or busy only costs time.
"""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

from csc_core.errors import CscError
from csc_core.text.atomic_write import write_file

MOST_BYTES = 200_000_000
_BUSY_SECONDS = 2
_SECRET_BYTES, _HASH_BYTES = 32, 16
_DAY = 86_400
_TABLE = "CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, day INTEGER, value BLOB)"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

_log = logging.getLogger(__name__)


def shared_cache() -> "Cache":
    """The one that the command line and the language server use."""
    if named := os.environ.get("CSC_CACHE_DIR"):
        return Cache(Path(os.path.expanduser(named)).absolute() / "results")  # noqa: PTH111
    from platformdirs import user_cache_path

    return Cache(user_cache_path("csc-lsp", appauthor=False) / "results")


@dataclass(frozen=True, slots=True)
class Cache:
    """It holds nothing open, so any thread may use it, and its folder may be deleted at will."""

    folder: Path
    most_bytes: int = MOST_BYTES
    context: bytes = b""  # a digest of all that values depend on, beside their keys

    def given(self, *facts: object) -> "Cache":
        """The part for results that depend on `facts`, which count by their `repr`."""
        return replace(self, context=blake2b(self.context + ascii(facts).encode()).digest())

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The values of those keys that have one."""
        found: dict[str, bytes] = {}
        with self._harmless():
            if not keys or not (secret := self._secret()):
                return found
            today, stale = _today(), []
            with self._database() as database:
                for key in keys:
                    hashed = self._hashed(secret, key)
                    rows = database.execute("SELECT day, value FROM results WHERE key=?", [hashed])
                    day, sealed = rows.fetchone() or (None, None)
                    if not isinstance(sealed, bytes):
                        continue
                    if sealed == _sealed(secret, hashed, value := sealed[_HASH_BYTES:]):
                        found[key] = value
                        stale += [(today, hashed)] * (day != today)
                if stale:
                    database.executemany("UPDATE results SET day=? WHERE key=?", stale)
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        if not values:
            return
        with self._harmless():
            secret, today = self._secret(create=True), _today()
            hashed = {self._hashed(secret, key): value for key, value in values.items()}
            rows = [(key, today, _sealed(secret, key, value)) for key, value in hashed.items()]
            os.close(os.open(self._file, os.O_CREAT | os.O_WRONLY, 0o600))
            with self._database() as database:
                database.execute(_TABLE)
                database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
                self._trim(database)

    def _trim(self, database: sqlite3.Connection) -> None:
        """Drop the quarter that was used longest ago, until the rest fits."""

        def pragma(name: str) -> int:
            return database.execute(f"PRAGMA {name}").fetchone()[0]

        pages, dropped = self.most_bytes // pragma("page_size"), 1
        while dropped and pragma("page_count") - pragma("freelist_count") > pages:
            dropped = database.execute(
                "DELETE FROM results WHERE rowid IN (SELECT rowid FROM results "
                "ORDER BY day, rowid LIMIT (SELECT count(*) / 4 + 1 FROM results))"
            ).rowcount

    @property
    def _file(self) -> Path:
        return self.folder / "1.sqlite"

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        address = f"{self._file.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, _BUSY_SECONDS, uri=True)) as database, database:
            database.execute("PRAGMA synchronous=OFF")  # what a power cut damages is noticed
            yield database

    @contextmanager
    def _harmless(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, MemoryError, CscError, sqlite3.Error) as error:
            _log.debug("the cache in %s was not used: %s", self.folder, error)
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                with suppress(OSError):
                    self._file.unlink()

    def _secret(self, *, create: bool = False) -> bytes:
        """Without it, nobody can try whether a guessed sentence was checked here."""
        if create:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
        status = self.folder.lstat()
        if hasattr(os, "getuid") and status.st_uid != os.getuid():
            raise PermissionError("it is somebody else's")
        if create and status.st_mode & 0o077:  # as after CI has unpacked it
            self.folder.chmod(status.st_mode & 0o700)
        file = self.folder / "secret"
        with suppress(FileNotFoundError):
            if len(secret := file.read_bytes()) == _SECRET_BYTES:
                return secret
        if not create:
            return b""
        write_file(file, os.urandom(_SECRET_BYTES), mode=0o600)
        return file.read_bytes()  # another process may have been at it too

    def _hashed(self, secret: bytes, key: str) -> bytes:
        return _hash(secret, self.context + key.encode(errors="surrogatepass"))


def _sealed(secret: bytes, hashed: bytes, value: bytes) -> bytes:
    """SQLite does not notice a changed byte in a value, and a wrong offset could damage text."""
    return _hash(secret, hashed + value) + value


def _hash(secret: bytes, data: bytes) -> bytes:
    return blake2b(data, key=secret, digest_size=_HASH_BYTES).digest()


def _today() -> int:
    return int(time.time()) // _DAY
