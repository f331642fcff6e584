import os
import subprocess
import sys
from importlib.resources import files

import pytest

import microsumm
from microsumm.errors import OptionError
from microsumm.output import check_output, write_whole

SAMPLE = files("microsumm") / "data" / "invented-flood.csv"


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "html"])
@pytest.mark.parametrize("method", ["digest", "lsa"])
def test_a_result_in_its_input_folder_is_not_read_back(tmp_path, format, method):
    (tmp_path / "posts.csv").write_bytes(SAMPLE.read_bytes())
    first = microsumm.summarize(tmp_path, 5, method)
    (tmp_path / "result").write_text(first.render(format), "utf-8")
    assert microsumm.summarize(tmp_path, 5, method).input == first.input
    check_output(tmp_path / "result", [tmp_path])
    with pytest.raises(OptionError, match="part of the input"):
        check_output(tmp_path / "posts.csv", [tmp_path])


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "kept.txt").write_text("Kept")
    path.chmod(0o444)
    for write in (lambda: check_output(path, []), lambda: write_whole(path, b"New")):
        with pytest.raises(OptionError, match="read-only"):
            write()
    assert path.read_text() == "Kept"


@pytest.mark.parametrize("command", ["inspect", "summarize"])
def test_closed_standard_output_gives_a_message(command):
    line = [sys.executable, "-m", "microsumm", command, str(SAMPLE)]
    result = subprocess.run(line, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: os.close(1))
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "Standard output is closed" in result.stderr
