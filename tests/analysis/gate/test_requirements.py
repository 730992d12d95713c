import pytest

from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.errors import InputError


@pytest.mark.parametrize("metric", ["wer", "to"])
def test_a_percentage_without_its_sign_is_not_a_gate_that_always_passes(metric):
    with pytest.raises(InputError, match="15 would be 1500%"):
        parse_requirement(f"{metric}<=15")
    assert parse_requirement(f"{metric}<=150%").threshold == 1.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mrs", "in quotes"),
        ("mrs>=nan", "write it like"),
        ("mrs>=0,7", "write it like"),
        ("msr>=0.7", "unknown metric 'msr'"),
        ("pass_0>=0.7", "unknown metric"),
        ("mrs.lower>=0.7", "did you mean 'low'"),
        ("ues<=20", "between 0 and 1"),
        ("mrs>=0.7 where chanel=phone", "did you mean 'channel'"),
        ("mrs>=0.7 where channel=phone,cafe", "'cafe' should be like"),
    ],
)
def test_a_malformed_requirement_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_requirement(text)
