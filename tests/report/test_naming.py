from mmtau.report.naming import Naming
from tests.support.conversations import TEXT, VOICE, varied


def names(*conditions):
    naming = Naming(conditions)
    return naming.heading, [naming.name(condition) for condition in conditions]


def test_a_name_has_only_the_factors_that_vary():
    assert names(TEXT, varied(VOICE, snr=-5.0)) == ("Condition", ["text", "phone at −5 dB"])
    assert names(VOICE, varied(VOICE, domain="retail")) == ("Condition", ["telecom", "retail"])


def test_a_default_goes_without_saying_and_never_leaves_a_name_empty():
    assert names(TEXT, varied(TEXT, persona="hard"), varied(TEXT, policy="none")) == (
        "Channel · policy · persona",
        ["text", "text · hard", "text · no policy"],
    )
