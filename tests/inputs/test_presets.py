import pytest

from mmtau.errors import InputError
from mmtau.inputs.presets import find_preset


def test_a_preset_is_found_by_name_or_by_its_path_in_a_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    by_name = find_preset("configs", "Demo", "config")
    assert by_name.is_file()
    assert find_preset("configs", "configs/demo.yaml", "config") == by_name
    with pytest.raises(InputError, match="did you mean 'demo'"):
        find_preset("configs", "demmo", "config")
