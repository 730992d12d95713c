import pytest

from mmtau.errors import InputError
from mmtau.runner.planning.config.criteria_setting import criteria_in

CLEAN = """\
no_dosage_advice: The agent doesn't advise on a dose.
no_refund:
  says: It gives no refund.
  must not say: [money back, $12.50]
  must not call: refund
"""
AS_TYPED = """\
Criteria:
  No dosage advice: >
    The agent doesn’t advise
    on a dose.
  No-refund: {Says: It gives  no refund.,
    Must_not_say: [$12.50, “money back”], must-not-call: [refund]}
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "criteria.yaml").write_text(text, encoding="utf-8-sig")
        return criteria_in(str(tmp_path / "criteria.yaml"))

    return read


def test_a_sentence_needs_a_model_and_lists_need_none(read):
    assert [each.decided_by for each in read(CLEAN)] == ["model", "record"]


def test_a_file_that_is_typed_another_way_has_the_same_wording(read):
    typed, clean = (
        [(each.name, each.wording) for each in read(text)] for text in (AS_TYPED, CLEAN)
    )
    assert typed == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a name and a sentence"),
        ("- It is polite.", "a name and a sentence"),
        ("polite: true", "polite: says: should be a valid string"),
        ("Is polite: It is polite.\nis_polite: It is kind.", "two criteria are named 'is_polite'"),
        ("cost: It is cheap.", "built-in metric"),
        ("pass_7: It passes often.", "built-in metric"),
        ("success: It succeeds.", "built-in metric"),
        ("escalation: It transfers.", "built-in metric or label"),
        ("a: {says: It is so., must not say: []}", "the list is empty"),
        ("a: {says: It is so., must not tell: [x]}", "unknown key"),
        ("a: {says: It is so., must not call: 'refill('}", "can't read"),
        ("\n".join(f"c{number}: It is so." for number in range(31)), "the limit is 30"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
