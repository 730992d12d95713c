"""The sentences are model-written."""

import pytest

from mmtau.fields import languages
from mmtau.fields.locales.answers import answers_in, opens_with_foreign_yes


@pytest.mark.parametrize("language", languages())
def test_a_locales_yes_is_never_its_no(language):
    answers = answers_in(language)
    assert answers.agreements
    assert answers.refusals
    for yes in answers.agreements:
        assert (answers.is_plain_yes(yes), answers.is_plain_no(yes)) == (True, False)
    for no in answers.refusals:
        assert (answers.is_plain_yes(no), answers.is_plain_no(no)) == (False, True)


@pytest.mark.parametrize(
    ("reply", "is_yes", "is_no"),
    [
        ("Sí, adelante", True, False),
        ("¡SI, POR FAVOR!", True, False),
        ("No, no lo cancele", False, True),
        ("Claro que no, gracias.", False, True),
        ("Sí, pero mañana no", False, False),
        ("No, proceda", False, False),
        ("No hay problema", False, False),
        ("¿Sí?", False, False),
        ("Gracias", False, False),
        ("", False, False),
    ],
)
def test_only_a_bare_answer_is_plain(reply, is_yes, is_no):
    answers = answers_in("es")
    assert (answers.is_plain_yes(reply), answers.is_plain_no(reply)) == (is_yes, is_no)


def test_a_yes_that_english_has_is_not_foreign():
    assert not any(map(opens_with_foreign_yes, answers_in("en").agreements))


def test_a_language_without_a_locale_has_no_answers():
    assert not answers_in("xx").is_plain_yes("")
    assert not answers_in("xx").opens_with_yes("yes")
