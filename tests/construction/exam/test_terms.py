import pytest

from mmtau.construction.exam.terms import load_terms
from mmtau.errors import InputError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("budgt: 1", "did you mean 'budget'"),
        ("budget: 0", "greater than 0"),
        ("menu: {big: {model: openai/x}}", "'menu.big.price' is missing"),
        ("menu: {a: {model: x, price: {input: 1, output: 1}, params: {api_key: k}}}", "credential"),
        ("", "empty"),
    ],
)
def test_bad_terms_are_refused(tmp_path, text, cause):
    (tmp_path / "terms.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_terms(tmp_path / "terms.yaml")


def test_terms_replace_only_the_keys_that_they_name(tmp_path):
    (tmp_path / "terms.yaml").write_text("Practice-Runs: 1")
    assert load_terms(tmp_path / "terms.yaml") == load_terms().model_copy(
        update={"practice_runs": 1}
    )
