import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.redaction import MASK, redact, redact_settings, register_secret, register_secrets_in

FILLER = "Zq7" * 12


@pytest.mark.parametrize(
    "template",
    [
        "https://{}@example.com/v1",
        "https://example.com/v1?alt=json&key={}&x=1",
        "https://example.com/?X-Amz-Signature={}",
        "https://example.com/api/agent?code={}",
        "https://example.com/?variant=b&whatever={}",
        "Authorization: Bearer {}",
        "{{'authorization': 'Basic {}'}}",
        "Incorrect API key provided: {}.",
        '{{"x-api-key": "{}"}}',
        "Model(api_key='{}')",
    ],
)
def test_a_secret_is_known_by_where_it_stands(template):
    assert redact(template.format(FILLER)) == template.format(MASK)


@pytest.mark.parametrize("prefix", ["sk-", "sk-ant-api03-", "gsk_", "hf_", "ghp_", "xai-", "AIza"])
def test_a_key_is_known_by_its_shape(prefix):
    assert redact(f"({prefix}{FILLER})") == f"({MASK})"


def test_a_password_with_an_at_sign_goes_whole():
    assert redact("http://ada:p@ss@localhost/v1") == f"http://{MASK}@localhost/v1"


@pytest.mark.parametrize(
    "text",
    [
        "Mail ada@example.com or see https://example.com/help?topic=keys.",
        "https://example.com/v1?api-version=2024-12-01-preview&variant=b",
        "Order #W0089143, gift_card_1234567, and task-management-for-everyone-2024.",
        "The bearer arrived with max_tokens: 100000000 and a key point.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_values_of_key_like_variables_are_masked_unless_too_short_to_be_keys(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "plainwords")
    monkeypatch.setenv("LOCAL_API_KEY", "none")
    monkeypatch.setenv("KEYBOARD", "colemak-dh")
    assert redact("plainwords none colemak-dh") == f"{MASK} none colemak-dh"


def test_registered_values_are_masked_longest_first():
    register_secret("walrus-one")
    register_secrets_in(
        {"headers": {"Authorization": "Token walrus-one-two"}, "user": "walrus-three"}
    )
    assert redact("walrus-one-two walrus-one walrus-three") == f"{MASK} {MASK} walrus-three"


def test_settings_lose_what_is_under_key_like_names_and_nothing_else():
    kept = {"max_tokens": 9, "api_key_env": "SHOP_KEY", "input_cost_per_token": 1, "api_key": None}
    secret = ["apiKey", "X-Auth-Token", "aws_secret_access_key", "vertex_credentials", "password"]
    secret += ["auth", "X-Auth", "api_keys", "db_pwd"]
    given = {"roles": [kept, dict.fromkeys(secret, "x")], "url": "http://a:b@localhost"}
    assert redact_settings(given) == {
        "roles": [kept, dict.fromkeys(secret, MASK)],
        "url": f"http://{MASK}@localhost",
    }


@given(st.text(), st.text())
def test_a_registered_secret_survives_in_no_text_and_masking_twice_changes_nothing(before, after):
    register_secret("narwhal-tusk")
    masked = redact(f"{before}narwhal-tusk{after}")
    assert "narwhal-tusk" not in masked
    assert redact(masked) == masked
