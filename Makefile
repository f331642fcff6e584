# `make test` builds .venv from the lock file the first time.
BIN = .venv/bin

.PHONY: test lock

test: .venv/.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Unlike uv.lock, this lock file names no package index, so it serves behind any mirror.
lock: .venv/.installed
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--all-extras --group dev --group bench pyproject.toml --output-file requirements.lock

.venv/.installed: requirements.lock
	python3 -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@
