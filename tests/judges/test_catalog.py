import pytest

from mmtau.errors import InputError
from mmtau.judges.catalog import make_judge
from mmtau.judges.settings import JudgeSettings


def test_ways_of_using_one_model_have_different_names():
    specs = ["rules", "openai/a", JudgeSettings(model="openai/a", per_turn=True)]
    specs += [
        JudgeSettings(model="openai/a", name="strict"),
        JudgeSettings(model="rules", name="r"),
    ]
    names = [make_judge(spec).name for spec in specs]
    assert names == ["rules", "openai/a", "openai/a (per turn)", "strict", "r"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("json:loads", "json:loads is not a judge"),
        ("", "judge: model: "),
        (JudgeSettings(model="rules", per_turn=True), "only for a model"),
        (JudgeSettings(model="openai/a", rubric="defualt"), "did you mean 'default'"),
    ],
)
def test_a_wrong_spec_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        make_judge(spec)
