import re
from itertools import product

import pytest

from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.report.terminal.agreement import print_agreement
from mmtau.report.terminal.summary import print_summary
from mmtau.store import read_run
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import MANIFEST, analysed, call, calls, paired_run, store_run


def print_in_detail(folder, console):
    print_summary(analysed(folder), folder, console=console, details=True)


@pytest.fixture
def summary(printed):
    """The summary with its details, with every run of spaces and line breaks as one space."""
    return lambda folder: " ".join(printed(print_in_detail, folder).split())


def test_the_verdict_comes_before_the_paired_drop_and_the_metrics(summary, paired):
    text = summary(paired)
    drop = text.index("Voice loses 50 points of success (95% interval")
    assert "100% in text against 50% in voice, paired on 4 tasks." in text
    assert text.index("Inconclusive for voice on the phone channel.") < drop < text.index("CFA")


def test_it_says_what_was_tested(summary, paired):
    text = summary(paired)
    assert "Agent reference (rule-based) Caller scripted (rule-based) Channel phone" in text
    assert "Recogniser whisper openai/whisper-base" in text
    assert "no evidence about language models" in text


def test_a_model_that_was_named_reference_is_not_called_rule_based(summary, tmp_path):
    manifest = varied(MANIFEST, resume_keys={"agent reference": {"model": "openai/gpt-4.1"}})
    assert "Agent reference Caller" in summary(paired_run(tmp_path, manifest=manifest))


def test_a_rate_has_its_wilson_interval_and_its_counts(summary, paired):
    # 2 of 4 has the Wilson interval 15.0% to 85.0%.
    assert re.search(r"phone 50% \(15–85\) \S+ \(\S+\) 0% 4/4 .* none was lost", summary(paired))


def test_one_pass_and_three_outages_is_never_a_bare_100_percent(summary, tmp_path):
    recorded = calls(TEXT, "+ ! ! !", ending_detail="503 from the provider")
    text = summary(store_run(tmp_path, recorded, unplayed=[call(4)]))
    assert re.search(r"100% \(21–100\) .{0,30} 1/4 3 ", text)
    assert "Of 5 conversations: 1 never attempted; 3 lost to outages (3 × 503 from" in text


def test_a_judge_that_failed_is_named_with_its_count(summary, tmp_path):
    text = summary(paired_run(tmp_path, raters={"gpt": lambda labels: None}))
    assert "Judge gpt has labelled only 0 of 8 conversations (8 × no answer)" in text
    assert "Turn Efficiency – –" in text


def test_labels_that_a_rate_leaves_out_are_named(summary, tmp_path):
    def unsure(labels):
        first, *others = labels.agent_turns
        return varied(labels, agent_turns=(varied(first, necessary=None), *others))

    # A successful call has three agent turns.
    text = summary(store_run(tmp_path, calls(TEXT, "+ +"), raters={"unsure": unsure}))
    assert "Labels left out as unknown: turn efficiency 33%" in text


def test_mm_taps_of_the_same_members_need_no_warning(summary, tmp_path, paired):
    both_in_text = calls(TEXT, "+ +") + calls(varied(TEXT, agent="other"), "+ +")
    assert "don't subtract" not in summary(store_run(tmp_path, both_in_text))
    assert "don't subtract" in summary(paired)


def test_a_breaking_point_that_the_sweep_cannot_bound_says_which_way(summary, tmp_path):
    quiet, noisy = (varied(VOICE, snr=snr) for snr in (20.0, 5.0))
    recorded = calls(TEXT, "+ + + +") + calls(quiet, "+ + + +") + calls(noisy, "+ + - -")
    assert "runs from below 5 dB to above 20 dB." in summary(store_run(tmp_path, recorded))


def test_a_run_without_a_judge_says_so(summary, tmp_path):
    assert "No judge has labelled this run" in summary(paired_run(tmp_path, raters={}))


def test_flags_on_grades_are_counted(summary, tmp_path):
    recorded = call(0)
    flagged = varied(recorded, grade=varied(recorded.grade, flags=("graded on state alone",)))
    text = summary(store_run(tmp_path, [flagged, call(1)]))
    assert "In 1 conversation: graded on state alone." in text


@pytest.mark.parametrize(("origin", "why"), [("planted", "were planted"), ("import", "imported")])
def test_conversations_from_elsewhere_get_no_verdict(summary, tmp_path, origin, why):
    text = summary(paired_run(tmp_path, voice="- - - -", manifest=varied(MANIFEST, origin=origin)))
    assert "No verdict" in text
    assert why in text
    assert "Not ready" not in text
    assert "Voice loses" not in text


def test_equal_scores_keep_their_interval(summary, tmp_path):
    text = summary(paired_run(tmp_path, voice="+ + + +"))
    # 4 of 4 has the Wilson lower bound 51%, so either side could be 49 points below the other.
    assert "Voice is level with text in success (95% interval −49 to 49 points)" in text


def test_a_voice_score_above_the_text_one_is_a_gain(summary, tmp_path):
    text = summary(paired_run(tmp_path, text="+ - - -", voice="+ + + +"))
    assert "Voice gains 75 points" in text


def test_a_drop_whose_interval_holds_zero_is_called_doubtful(summary, tmp_path):
    assert "That could be chance." in summary(paired_run(tmp_path / "a", voice="+ + + -"))
    assert "That could be chance." not in summary(paired_run(tmp_path / "b", voice="- - - -"))


def test_steps_breaking_point_and_ablation_appear_only_when_the_run_has_them(summary, wide, paired):
    full, plain = summary(wide), summary(paired)
    for part in ("Steps of loss", "Breaking point", "Does knowing the caller help?", "pass^2"):
        assert part in full
        assert part not in plain


@pytest.mark.slow
def test_eighteen_conditions_fit_80_columns_with_each_score_on_one_line(printed, tmp_path):
    factors = product((TEXT, VOICE), ("none", "frustrated", "hard"), ("none", "static", "dynamic"))
    recorded = [
        each
        for base, persona, injection in factors
        for each in calls(varied(base, persona=persona, injection=injection), "+ -")
    ]
    lines = printed(print_in_detail, store_run(tmp_path, recorded)).splitlines()
    # The command is never wrapped, so that it can be copied.
    assert max(len(line) for line in lines if "mmtau explain" not in line) <= 80
    assert all(line == line.rstrip() for line in lines)
    assert not [line for line in lines if line.startswith(("static", "dynamic"))]
    assert sum(bool(re.search(r"50% \(9–91\) .* 2/2$", line)) for line in lines) == 18


def test_escape_codes_and_markup_stay_text(printed, hostile):
    with read_run(hostile) as store:
        agreement = assess_agreement(store)
    for text in (printed(print_in_detail, hostile), printed(print_agreement, agreement)):
        assert "[red]" in text
        assert "\x1b" not in text
    assert "\x1b[2J" not in printed(print_in_detail, hostile, force_terminal=True)


def test_reliability_is_left_out_when_nothing_was_graded(summary, tmp_path):
    graded = calls(TEXT, "++ +-")
    ungraded = [varied(conversation, grade=None) for conversation in graded]
    assert "Reliability over trials" in summary(store_run(tmp_path / "graded", graded))

    text = summary(store_run(tmp_path / "ungraded", ungraded))
    assert "Not graded: 4 conversations" in text
    assert "Reliability over trials" not in text
