"""The user's criteria on the page, in a real browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from mmtau.runner.execution import add_judges
from tests.support.commands import mmtau
from tests.support.runs import call, store_run

pytestmark = pytest.mark.slow


def test_a_break_can_be_filtered_by_opened_at_its_turn_and_labelled(visit, tmp_path):
    conversation = call(0)
    run = store_run(tmp_path / "run", [conversation])
    tool = conversation.turns[4].tool_calls[0].name
    criteria = tmp_path / "criteria.yaml"
    criteria.write_text(f"hands_off: {{says: It <b>changes</b> nothing., must not call: {tool}}}")
    # The browser's driver has an event loop in this thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(
            asyncio.run, add_judges(run, {"criteria": criteria, "judge": "rules"})
        ).result()
    mmtau("report", run)

    page = visit(run, f"#conversations?broke=hands_off&open={conversation.id}")
    expect(page.locator(".turn.cited")).to_contain_text("broke hands_off")
    expect(page.locator(".grade")).to_contain_text("hands_off: broken in turn 4")

    page.locator("#reader .start-labelling").click()
    question = page.get_by_role("group", name="Criterion: It <b>changes</b> nothing.")
    expect(page.locator("#reader")).not_to_contain_text("broke hands_off")
    question.get_by_role("button", name="met").click()
    with page.expect_download() as download:
        page.locator("#download").click()
    download.value.save_as(sheet := tmp_path / "labels.csv")
    (found,) = mmtau("agreement", run, "--labels", sheet, "--json").json["criteria"]
    assert found["false_alarms"] == [conversation.id]
