from mmtau.construction.api.defects import ISO_DATE, reformat_dates


def test_dates_are_rewritten_and_other_numbers_are_not():
    given = {"born": "1990-02-03", "at": ["2024-12-31T09:00:00"], "phone": "202-555-01"}
    shown = {"born": "03/02/1990", "at": ["31/12/2024T09:00:00"], "phone": "202-555-01"}
    assert reformat_dates(given, ISO_DATE, "%d/%m/%Y") == shown
    assert reformat_dates(shown, "%d/%m/%Y", ISO_DATE) == given
