import json
import subprocess
import sys

import pytest

from microsumm.registry import BUILT_IN

LINES = "Bridge shut until noon\nFerry stopped for the day\nClinic reopens in Nørby\n"


@pytest.fixture
def posts(tmp_path):
    path = tmp_path / "posts.txt"
    path.write_text(LINES, encoding="utf-8")
    return path


def test_results_go_to_standard_output_and_notices_to_standard_error(cli):
    result = cli("summarize", "-", "--method", "luhn", "-k", "20", "--set", "gap=2", stdin=LINES)
    assert (result.returncode, result.stdout) == (0, LINES)
    assert "only 3" in result.stderr


def test_output_takes_its_format_from_its_ending(cli, posts, tmp_path):
    assert cli("summarize", posts, "-k", 2, "--output", tmp_path / "out.json").stdout == ""
    assert len(json.loads((tmp_path / "out.json").read_bytes())["posts"]) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"posts.txt", "out.json"}


def test_output_never_overwrites_an_input(cli, posts, tmp_path):
    (tmp_path / "link").symlink_to(posts)
    for source, output in [
        (posts, tmp_path / "link"),
        (tmp_path, posts),
        (tmp_path / "*.txt", posts),
    ]:
        assert "part of the input" in cli("summarize", source, "--output", output).stderr
    assert posts.read_text("utf-8") == LINES


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8])
def test_a_missing_empty_or_binary_file_gives_one_line(cli, tmp_path, content):
    if content is not None:
        (tmp_path / "input").write_bytes(content)
    result = cli("summarize", tmp_path / "input")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "input" in result.stderr


def test_methods_lists_every_method_with_options_and_sources(cli):
    listing = cli("methods").stdout
    assert set(BUILT_IN) <= {line.split()[0] for line in listing.splitlines() if line}
    assert "--set form=linear" in listing
    assert "Luhn 1958" in listing


def test_help_loads_no_numeric_library():
    code = "import sys, microsumm.cli; print(sorted({'numpy', 'polars'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_closed_pipe_ends_quietly(posts):
    command = [sys.executable, "-m", "microsumm", "summarize", posts, "-k", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
