import json

import pytest

from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file of some name. Anything else is written as JSON."""

    def read(content, name="input", **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_posts(path, ReadOptions(**options))

    return read


@pytest.fixture
def texts(read):
    return lambda *arguments, **options: read(*arguments, **options).frame["text"].to_list()


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small file take the paths of a large one."""
    monkeypatch.setattr("microsumm.read.unpack.BLOCK_BYTES", 2048)
    monkeypatch.setattr("microsumm.read.limits.RECORD_BYTES", 4096)
