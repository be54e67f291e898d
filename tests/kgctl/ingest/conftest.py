import pytest

from tests.ingesting import pattern_models


@pytest.fixture
def models():
    with pattern_models() as models:
        yield models
