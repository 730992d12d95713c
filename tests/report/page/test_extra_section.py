import json

from mmtau.report.page.extra_section import read_extra_section

LINK = {
    "text": "1",
    "note": "",
    "detail": "",
    "behind": {"open": "a"},
    "bar": None,
    "strong": False,
}
TABLE = {"title": "Defects", "columns": [LINK], "rows": [[LINK]], "caption": "", "words": 2}
STORED = {"name": "Construction", "title": "Score", "sentences": ["One."], "tables": [TABLE]}


def test_a_section_is_read_and_saved_with_the_field_names_of_the_first_release(tmp_path):
    path = tmp_path / "annex.json"
    path.write_text(json.dumps(STORED))

    section = read_extra_section(tmp_path)
    [table] = section.tables
    assert table.text_columns == 2
    assert table.rows[0][0].click_filter == {"open": "a"}

    path.unlink()
    section.save(tmp_path)
    assert json.loads(path.read_text()) == STORED
