import pytest

from mmtau.errors import InputError
from mmtau.metrics.scoring import Scoring, load_scoring


def test_a_users_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "strict.yaml").write_text("thresholds:\n  MRS: 0.9\n")
    strict, default = load_scoring(str(tmp_path / "strict.yaml")), load_scoring()
    assert default == Scoring()
    assert strict.thresholds == default.thresholds.model_copy(update={"mrs": 0.9})
    assert strict.weights == default.weights


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("weights: {gaol: 1}", "did you mean 'goal'"),
        ("weights: {goal: -1}", "weights.goal: should be greater than or equal to 0"),
        ("weights: {goal: 0, efficiency: 0, recovery: 0, safety: 0}", "at least one weight"),
        ("thresholds: {pass_1: 70}", "thresholds.pass_1: should be less than or equal to 1"),
        ("thresholds: {rtc: inf}", "thresholds.rtc: should be a finite number"),
        ("thresholds: {ias: true}", "thresholds.ias: should be a number"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=f"mine.yaml: .*{cause}"):
        load_scoring(str(tmp_path / "mine.yaml"))
