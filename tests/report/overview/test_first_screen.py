"""The first screen, as the terminal prints it."""

import re
import shlex
from dataclasses import replace

import pytest

from mmtau.analysis.comparison.run_comparison import compare_runs
from mmtau.metrics.causes.names import Mishearing
from mmtau.metrics.definitions import METRICS
from mmtau.report.overview import noise
from mmtau.report.overview.causes import describe_causes, explain_command
from mmtau.report.overview.commands import split_commands
from mmtau.report.overview.first_screen import first_screen
from mmtau.report.terminal import summary
from mmtau.report.terminal.comparison import print_comparison
from mmtau.store import read_run
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import (
    MANIFEST,
    MISHEARD,
    NUMBER,
    analysed,
    calls,
    noisy_run,
    paired_run,
    store_run,
)

CAPITALS = [metric.short for metric in METRICS.values() if metric.short.isupper()]
ABBREVIATION = re.compile(rf"pass[\^@_]|mm.tap|\b({'|'.join(CAPITALS)})\b")
HARD = varied(TEXT, persona="hard")


def words(text):
    return " ".join(text.split())


@pytest.fixture
def show(printed):
    def first_screen_of(folder):
        analysis = analysed(folder)
        return printed(lambda console: summary.print_summary(analysis, folder, console=console))

    return first_screen_of


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    return noisy_run(tmp_path_factory.mktemp("noisy"))


@pytest.fixture(scope="module")
def flawless(tmp_path_factory):
    return paired_run(tmp_path_factory.mktemp("flawless"), "+ " * 12, "+ " * 12)


def test_it_leads_with_the_worst_condition_its_cost_and_its_largest_cause(show, noisy):
    text = words(show(noisy))
    assert text.startswith(
        "Not ready for voice in loud noise (phone at 0 dB). In loud noise it finished 3 of 12 "
        "calls, against 12 in text. It likely lost 9 because it gave up after one mishearing. "
        "At 0 dB the noise is as loud as the voice."
    )
    assert f"Said It is {NUMBER}. Heard It is {MISHEARD}. Try Have it ask again" in text
    assert shlex.join(["mmtau", "explain", str(noisy)]) in text
    assert (
        "Other conditions - phone at 15 dB (light noise): ready; finished 12 of 12 calls." in text
    )
    assert "which clears" not in text


@pytest.mark.parametrize(
    ("recorded", "headline"),
    [
        (calls(TEXT, "+ " * 12) + calls(VOICE, "+ " * 12), "Ready"),
        (calls(TEXT, "+ " * 12) + calls(VOICE, "+ " * 12, asks=False), "Needs review"),
        (calls(TEXT, "+ + + -") + calls(VOICE, "+ + ! -"), "Inconclusive"),
        (calls(TEXT, "+ + + -") + calls(VOICE, "- - - -"), "Not ready"),
        (calls(TEXT, "! !"), "No verdict"),
        (calls(TEXT, "+ -"), "The agent finished 1 of 2 calls in text."),
        (calls(TEXT, "+ + !"), "The agent finished 2 of 2 scored calls in text."),
    ],
)
def test_every_verdict_is_short_and_has_no_abbreviation(show, tmp_path, recorded, headline):
    text = show(store_run(tmp_path, recorded))
    assert text.startswith(headline)
    assert not ABBREVIATION.search(text.replace(str(tmp_path), ""))
    assert "`" not in text
    assert len(text.splitlines()) <= 43


def test_many_causes_give_way_to_the_length_but_all_are_named(printed, paired, monkeypatch):
    screen = first_screen(analysed(paired), paired, None)
    causes = [replace(screen.causes[0], title=f"cause {name}") for name in "ABCDEFG"]
    monkeypatch.setattr(summary, "first_screen", lambda *_: replace(screen, causes=causes))
    text = printed(lambda console: summary.print_summary(None, paired, console=console))
    assert len(text.splitlines()) <= 43
    assert re.findall(r"cause ([A-G])$", text, re.MULTILINE) == list("ABCDEFG")
    assert 2 <= text.count("  Try ") < 7


def test_a_failure_that_text_shows_too_is_not_blamed_on_voice(show, tmp_path):
    text = words(show(paired_run(tmp_path, text="+ - - -", voice="+ - - -")))
    assert "Voice likely isn't to blame for 3: the same tasks fail in text." in text
    assert "Heard" not in text
    assert "mmtau explain" not in text


def test_text_and_imported_runs_show_causes_but_offer_no_replay(show, tmp_path):
    in_text = show(store_run(tmp_path / "text", calls(TEXT, "+ - -")))
    imported = show(paired_run(tmp_path / "calls", manifest=varied(MANIFEST, origin="import")))
    for text in (in_text, imported):
        assert re.search(r"What to fix, largest first\n2 calls", text)
        assert "mmtau explain" not in text


def test_a_replay_is_not_offered_for_calls_that_have_been_replayed(paired):
    analysis = analysed(paired)
    voice = analysis.of(VOICE)
    done = analysis.model_copy(update={"explained": frozenset(voice.causes[0].conversations)})
    assert explain_command(analysis, voice, paired / "my run").endswith("/my run'")
    assert explain_command(done, voice, paired) == ""


@pytest.mark.parametrize(("proven", "said"), [(0, "likely"), (1, "1 proven"), (2, "proven")])
def test_a_cause_is_only_likely_until_it_is_proven(paired, proven, said):
    analysis = analysed(paired)
    voice = analysis.of(VOICE)
    share = voice.causes[0].model_copy(update={"proven": proven})
    [cause] = describe_causes(analysis, voice.model_copy(update={"causes": (share,)}))
    assert cause.heading.startswith(f"2 calls, {said}: ")


def test_the_example_of_a_partly_proven_cause_is_a_proven_call(paired):
    analysis = analysed(paired)
    voice = analysis.of(VOICE)
    last = voice.causes[0].conversations[-1]
    share = voice.causes[0].model_copy(update={"proven": 1, "proven_in": (last,)})
    [cause] = describe_causes(analysis, voice.model_copy(update={"causes": (share,)}))
    assert cause.example.link["open"] == last


def test_ready_is_followed_at_once_by_what_went_wrong_in_text(tmp_path):
    passes = "+ " * 12
    recorded = calls(TEXT, passes, asks=False) + calls(VOICE, passes) + calls(HARD, "+ - -")
    [verdict] = first_screen(analysed(store_run(tmp_path, recorded)), tmp_path, None).findings
    assert verdict.status == "ready"
    assert "But in text, 12 irreversible actions lacked the caller's yes." in verdict.story
    assert "worse in text · hard, which wasn't tested by voice: 1 of 3 calls." in verdict.story


@pytest.mark.parametrize("before", [0, 3, 15, 29])
def test_a_long_turn_is_cut_to_the_words_that_were_misheard(paired, before):
    filler = [f"{letter}{vowel}ndle" for letter in "bcdfgh" for vowel in "aeiou"]
    said, heard = (" ".join([*filler[:before], word, *filler[before:]]) for word in ("cat", "hat"))
    mishearing = Mishearing(turn=1, said=said, heard=heard, field=None, heard_as=None)
    analysis = analysed(paired)
    voice = analysis.of(VOICE)
    share = voice.causes[0].model_copy(update={"mishearings": {"id": mishearing}})
    [cause] = describe_causes(analysis, voice.model_copy(update={"causes": (share,)}))
    assert "cat" in cause.example.said.split()
    assert "hat" in cause.example.heard.split()
    assert len(cause.example.said) <= 68


def test_missing_evidence_in_a_better_condition_needs_no_flag(show, tmp_path):
    recorded = calls(TEXT, "+ + + +") + calls(VOICE, "- - - -")
    recorded += calls(varied(VOICE, persona="hard"), "+ + + +")
    others = words(show(store_run(tmp_path, recorded))).partition("Other conditions")[2]
    assert "Voice can't be compared with text" in others


def test_another_conditions_line_has_its_own_text_version(show, tmp_path):
    recorded = calls(TEXT, "+ +") + calls(VOICE, "- -")
    recorded += calls(HARD, "+ -") + calls(varied(VOICE, persona="hard"), "+ +")
    others = words(show(store_run(tmp_path, recorded))).partition("Other conditions")[2]
    assert "- phone · hard: inconclusive; finished 2 of 2 calls (1 of 2 in text). Bear" in others


def test_a_reason_that_was_given_for_the_worst_condition_is_not_repeated(show, tmp_path):
    recorded = calls(VOICE, "+ + - -") + calls(varied(VOICE, persona="hard"), "+ + + +")
    text = words(show(store_run(tmp_path, recorded)))
    assert text.count("Voice can't be compared with text") == 1
    assert "finished 4 of 4 calls. The reason is the same as above." in text


def test_of_very_many_conditions_only_the_worst_are_listed(show, tmp_path):
    recorded = []
    for number in range(15):
        recorded += calls(varied(TEXT, persona=f"p{number}"), "+" if number < 3 else "-")
    others = words(show(store_run(tmp_path, recorded))).partition("Other conditions")[2]
    assert (others.count("finished 0 of 1"), others.count("finished 1 of 1")) == (11, 0)
    assert "And 3 more, which --details lists." in others


def test_an_ablation_leads_with_what_injection_changed(show, tmp_path):
    recorded = calls(HARD, "+ " + "- " * 13) + calls(varied(HARD, injection="static"), "+ " * 14)
    text = words(show(store_run(tmp_path, recorded)))
    assert text.startswith("Knowing the caller helped. With the caller's true profile")
    assert "success improved from 7% to 100%" in text
    assert not ABBREVIATION.search(text.replace(str(tmp_path), ""))


def _two_personas(easy, hard):
    """Each persona's outcomes without and with static injection."""
    recorded = []
    for persona, (without, told) in {"easy": easy, "hard": hard}.items():
        recorded += calls(varied(TEXT, persona=persona), without)
        recorded += calls(varied(TEXT, persona=persona, injection="static"), told)
    return recorded


def test_an_ablation_leads_with_the_pooled_effect_and_says_where_it_is_uneven(show, tmp_path):
    recorded = _two_personas(easy=("+ " * 12, "+ " * 12), hard=("- " * 12, "+ " * 12))
    text = words(show(store_run(tmp_path, recorded)))
    assert text.startswith(
        "Knowing the caller helped. With the caller's true profile, pooled over 2 pairs of "
        "conditions, success improved from 50% to 100% (95% interval +"
    )
    assert "on success is uneven: 0 points with persona easy, but +100 points with" in text
    assert "success changed by −50 points for persona hard against easy." in text
    assert not ABBREVIATION.search(text.replace(str(tmp_path), ""))

    mmtau("report", tmp_path, "--tables", tmp_path / "tables")
    assert "| injection static against none (12 tasks, 2 pairs of conditions) | **+50\\*** (" in (
        tmp_path / "tables/pooled-effects.md"
    ).read_text("utf-8")


def test_harm_in_one_pair_is_not_hidden_by_pooling(show, tmp_path):
    recorded = _two_personas(easy=("+ " * 12, "- " * 12), hard=("- " * 12, "+ " * 12))
    text = words(show(store_run(tmp_path, recorded)))
    assert text.startswith("Knowing the caller helped in some ways, and hurt in others.")
    assert "success stayed at 50%" in text
    assert "success worsened from 100% to 0%" in text


def test_an_ablation_too_small_to_show_an_effect_still_counts_unconfirmed_actions(show, tmp_path):
    told = calls(varied(HARD, injection="static"), "+ + -", asks=False)
    text = words(show(store_run(tmp_path, calls(HARD, "+ + -") + told)))
    assert text.startswith("Knowing the caller isn't shown to help, and may be less safe.")
    assert "2 irreversible actions lacked the caller's yes, against 0 without it." in text


@pytest.mark.slow
def test_a_planted_run_leads_with_the_finding_on_its_judge(tmp_path):
    outcome = mmtau("run", "--tasks", "planted", "--limit", 6, "--out", tmp_path / "run")
    headline = words(outcome.out).partition(".")[0]
    assert "judge rules" in headline
    assert f">{headline}.</h1>".replace("'", "&#39;") in (tmp_path / "run/report.html").read_text()


def test_the_tables_need_the_flag(tmp_path):
    run = ("run", "--modality", "text", "--limit", 1, "--out", tmp_path / "run")
    assert "pass^1" in mmtau(*run, "--details").out
    assert "pass^1" not in mmtau("report", tmp_path / "run").out


@pytest.mark.parametrize(
    ("level", "name"),
    [(-5, "very loud"), (0, "loud"), (5, "loud"), (10, "moderate"), (20, "light")],
)
def test_a_noise_level_has_a_name(level, name):
    assert noise.loudness(level) == f"{name} noise"


def test_only_commands_lose_their_backticks():
    assert split_commands("Run `mmtau judge` on `a`.") == [
        ("Run ", False),
        ("mmtau judge", True),
        (" on `a`.", False),
    ]


@pytest.fixture
def compared(printed):
    def compare(before, after):
        with read_run(before) as old, read_run(after) as new:
            return words(printed(print_comparison, compare_runs(old, new), ("a", "b")))

    return compare


def test_a_comparison_opens_with_whether_the_fix_worked(compared, flawless, tmp_path):
    broken = paired_run(tmp_path, "+ " * 12, "+ + " + "- " * 10)
    text = compared(broken, flawless)
    assert text.startswith("The change worked: B finishes more calls than A.")
    assert "B finished 12 of 12 calls, against 2 of 12 in A. Shrank from 10 to 0: it gave" in text
    assert "Fields heard ↑ 17% 100%" in text
    assert "WER ↓" in text
    assert compared(flawless, broken).startswith("B is worse than A in success")


def test_a_gain_is_not_called_a_fix_if_it_is_unsafe_unfinished_or_small(compared, tmp_path):
    broken = store_run(tmp_path / "a", calls(TEXT, "+ + " + "- " * 10))
    unsafe = store_run(tmp_path / "b", calls(TEXT, "+ " * 12, asks=False))
    unfinished = store_run(tmp_path / "c", calls(TEXT, "+ " * 11 + "!"))
    slightly_better = store_run(tmp_path / "d", calls(TEXT, "+ + + " + "- " * 9))
    assert re.match(
        r"B is better than A in [^.]*but worse in [^.]*consent", compared(broken, unsafe)
    )
    assert compared(broken, unfinished).startswith("B isn't shown to be as good as A")
    text = compared(broken, slightly_better)
    assert text.startswith("B isn't shown to be better or worse than A.")
    assert "That could be chance." in text


def test_a_gain_in_text_alone_is_not_called_a_fix(compared, tmp_path):
    before = paired_run(tmp_path / "a", text="- " * 8, voice="+ + - - - - - -")
    after = paired_run(tmp_path / "b", text="+ " * 8, voice="+ - - - - - - -")
    assert compared(before, after).startswith(
        "B finishes more calls than A in telecom, text, but isn't shown to in telecom, voice"
    )
