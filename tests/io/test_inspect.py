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
