from hashlib import sha256

import pytest

from mmtau.domains.catalog import find_domain, generate_suite


# Users' baselines hold these tasks. The digests were made by the code before hard tasks existed.
@pytest.mark.parametrize(
    ("domain", "seed", "digest"),
    [
        ("telecom", 0, "e47c4c61b11fa4ca"),
        ("retail", 7, "4f630752ab699923"),
        ("airline", 7, "727fc17c9bee6d9e"),
    ],
)
def test_the_first_version_of_a_seeds_database_and_tasks_never_changes(domain, seed, digest):
    suite = generate_suite(find_domain(domain), seed, 20, data_version=1)
    text = "\n".join(each.model_dump_json() for each in (suite.state, *suite.tasks))
    assert sha256(text.encode()).hexdigest().startswith(digest)
