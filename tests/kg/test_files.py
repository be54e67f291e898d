import pytest

from kg.files.writing import replacing


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    target = tmp_path / "file"
    with replacing(target) as partial:
        partial.write_text("whole")
    with pytest.raises(KeyboardInterrupt), replacing(target) as partial:
        partial.write_text("ha")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "whole")
