import pytest

from tests.support.vectors import Vectors


@pytest.mark.slow
@pytest.mark.parametrize(("domain", "count"), [("retail", 314), ("airline", 251)])
def test_tool_calls_have_the_outcome_that_tau2_recorded(reference_data, domain, count):
    vectors = Vectors(reference_data, domain)
    assert len(vectors.cases) == count
    for case in vectors.cases:
        vectors.check(case)
