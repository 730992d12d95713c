import pytest
from playwright.sync_api import expect

import mmtau
from tests.support import pharmacy


@pytest.mark.slow
def test_a_tag_leads_to_its_calls_and_a_cell_stays_text(visit, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    sheet = tmp_path / "s.csv"
    sheet.write_text(f"goal,must say,tags\nMy dose?,{markup},{markup}\nWhich dose?,ask,\n")
    agent = f"{pharmacy.__file__}:Agent"
    mmtau.run(out=tmp_path / "run", tasks=sheet, agent=agent, modality="text")

    page = visit(tmp_path / "run", "#conversations")
    expect(page.locator("body")).to_contain_text("By tag")
    expect(page.locator("body")).to_contain_text(f"must say: {markup}")
    page.locator("#filters select[name=tag]").select_option(markup)
    expect(page.locator("#list tbody th")).to_have_count(1)
    expect(page.locator("img[src=x]")).to_have_count(0)
