import pytest

from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.llm import ModelSettings


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"api_base": "localhost:8000"}, "begins with http"),
        ({"api_key_env": "sk-" + "a1" * 12}, "not the key itself$"),
        ({"params": {"num_retries": 3}}, "set 'retries'"),
        ({"timeout": 0}, "greater than 0"),
    ],
)
def test_common_slips_in_settings_are_named(given, cause):
    with pytest.raises(InputError, match=cause):
        validate(ModelSettings, {"model": "openai/x"} | given)
