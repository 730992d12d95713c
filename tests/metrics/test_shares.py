import itertools

from mmtau.metrics.shares import share_among


def test_the_bounds_of_a_share_are_those_of_every_way_to_fill_in_its_unknowns():
    def fillings(pair):
        return itertools.product(*([True, False] if x is None else [x] for x in pair))

    answers = list(itertools.product([True, False, None], repeat=2))
    for first, second in itertools.combinations_with_replacement(answers, 2):
        known = [(True, True), (False, True)]
        shares = []
        for filled in itertools.product(fillings(first), fillings(second)):
            counted = [hit for hit, counts in [*known, *filled] if counts]
            shares.append(sum(counted) / len(counted))
        count = share_among([*known, first, second])
        found = [case.hits / case.total for case in (count.lowest(), count.highest())]
        assert found == [min(shares), max(shares)]
