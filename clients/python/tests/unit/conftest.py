import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]


@pytest.fixture
def schema():
    return lambda name: json.loads((ROOT / "schemas" / name).read_text())


@pytest.fixture
def history():
    """A whole match as seat 0 is told it."""
    return json.loads((ROOT / "tests/conformance/histories.json").read_text())["plain"]["events"]
