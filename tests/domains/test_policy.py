from pathlib import Path

import pytest

from mmtau.domains.policy import Policy
from mmtau.errors import InputError

FILE = """
title: Shop
values: {limit: 40}
sections:
  Returns:
    limit: Refund at most ${limit}.
    ask: >
      Ask
      first.
"""


def read(tmp_path, text):
    (tmp_path / "policy.yaml").write_text(text)
    return Policy.from_yaml(tmp_path / "policy.yaml")


def test_rules_are_shown_with_their_ids_and_values(tmp_path):
    assert read(tmp_path, FILE).markdown() == (
        "# Shop\n\n## Returns\n\n- [limit] Refund at most $40.\n- [ask] Ask first.\n"
    )


def test_one_rule_can_be_taken_out(tmp_path):
    policy = read(tmp_path, FILE)
    assert [rule.id for rule in policy.without("limit").rules] == ["ask"]
    with pytest.raises(InputError, match="did you mean 'limit'"):
        policy.without("limits")


def test_two_rules_cant_share_an_id(tmp_path):
    with pytest.raises(InputError, match="two rules have the id 'ask'"):
        read(tmp_path, f"{FILE}  More:\n    ask: Again.\n")


def test_a_markdown_policy_is_shown_as_written_and_has_a_rule_for_each_heading():
    text = "# Shop\nBe {kind}.\n\n## Cancel an order\nNever.\n## Returns\nAlways."
    policy = Policy.from_markdown(text)
    assert policy.markdown() == text
    assert (
        policy.without("cancel-an-order").markdown() == "# Shop\nBe {kind}.\n\n## Returns\nAlways."
    )


def test_a_heading_is_taken_out_with_all_below_it_but_the_tags_around_it_stay():
    text = "<main_policy>\n# Shop\n## Returns\n### Fee\n$6.\n## Gifts\nNo.\n</main_policy>"
    policy = Policy.from_markdown(text)
    assert policy.without("returns").markdown() == text.replace("## Returns\n### Fee\n$6.\n", "")
    assert policy.without("gifts").markdown() == text.replace("## Gifts\nNo.\n", "")
    with pytest.raises(InputError, match="unknown policy rule 'main-policy'"):
        policy.without("main-policy")


@pytest.mark.parametrize("as_given", [Path, str])
def test_markdown_is_read_from_a_file(tmp_path, as_given):
    (tmp_path / "policy.md").write_bytes("# Refunds\r\nUp to 5 €.\r\n".encode("cp1252"))
    policy = Policy.from_markdown(as_given(tmp_path / "policy.md"))
    assert policy.markdown() == "# Refunds\nUp to 5 €.\n"
