from mmtau.fields import normalize, spans


def test_a_phone_number_has_one_normal_form():
    forms = ["+44 20 7946 0958", "+44 (0)20-7946-0958", "0044 20 7946 0958"]
    assert {normalize("phone", form) for form in forms} == {"+442079460958"}


def test_a_span_covers_the_fillers_within_a_value():
    text = "Um, it's 202, um, 555, uh, 0143, uh, yes."
    [(start, end)] = spans("phone", "202-555-0143", text)
    assert text[start:end] == "202, um, 555, uh, 0143"
