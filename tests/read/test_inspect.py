import signal
import subprocess
import sys
import time


def test_ctrl_c_ends_a_wait_for_standard_input_quietly():
    with subprocess.Popen(
        [sys.executable, "-m", "microsumm", "inspect", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so that this returns only once the command is reading.
        process.stdin.write(b"Ferry stopped\n" * 20_000)
        process.stdin.flush()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()


def test_shows_what_was_understood(cli):
    content = (
        "Nr;Datum;Tweet Text\n1;17.03.2026 18:05;Ferry \x1b[2J\n2;18.03.2026 06:00;Rain\n3;;\n"
    )
    result = cli("inspect", "-", stdin=content)
    for expected in (
        "CSV (;)",
        "text = Tweet Text, time = Datum",
        "3 read, 2 used, 1 skipped",
        "2026-03-17 18:05 to 2026-03-18 06:00 UTC",
        "Ferry \\x1b[2J",
    ):
        assert expected in result.stdout
    assert "1 without text" in result.stderr


def test_names_what_is_left_out_and_why(cli, tmp_path):
    files = {"posts.csv": "text,visibility\nFerry,public\nSecret,direct\n", "README": "About"}
    for name, content in (files | {"prices.csv": "item,price\nsalt,2\n"}).items():
        (tmp_path / name).write_text(content)
    result = cli("inspect", tmp_path)
    for expected in ("1 private", "prices.csv holds no posts", "--text-column", "README"):
        assert expected in result.stdout
    assert "prices" not in result.stderr
