import csv
from importlib.resources import files
from pathlib import Path

import pytest

import microsumm


@pytest.fixture(scope="session")
def sample():
    return Path(str(files("microsumm") / "data" / "invented-flood.csv"))


@pytest.fixture(scope="session")
def sample_rows(sample):
    return list(csv.DictReader(sample.read_text("utf-8").splitlines()))


@pytest.fixture(scope="session")
def sample_brief(sample):
    return microsumm.brief(sample)
