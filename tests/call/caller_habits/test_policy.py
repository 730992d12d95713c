from collections import Counter

import pytest

from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.call.caller_habits.policy import Action, Hearing, Listener, yields
from mmtau.personas.persona import load_persona

WORD_MS = 300
QUIET = {"interrupts": 0, "backchannels_per_minute": 0, "coughs_per_minute": 0}
STATEMENTS = "I have looked at the order and it left our warehouse on Monday. " * 15


def only(**habits):
    return TurnTaking(**QUIET | {"asides_per_minute": 0} | habits)


def listen(habits, text, *, seed=0, turn=0, **options):
    """What the caller does, and when, while the agent says the text and then falls silent."""
    listener, words = Listener(habits, seed, turn, **options), text.split()
    end_ms = quiet_since = len(words) * WORD_MS
    done = []
    for now in range(100, 10**6, 100):
        played = " ".join(words[: now // WORD_MS])
        hearing = Hearing(played, now if now < end_ms else 0, max(0, now - quiet_since))
        action = listener.decide(now, hearing)
        if action is Action.PROMPT:
            quiet_since = now
        if action is not Action.WAIT:
            done.append((now, action))
        if action in (Action.REPLY, Action.INTERRUPT, Action.HANG_UP):
            break
    return done


def test_the_caller_answers_after_their_usual_gap():
    assert listen(only(reply_after_ms=800), "Who is calling?") == [(900 + 800, Action.REPLY)]


def test_a_silent_agent_is_prompted_and_then_hung_up_on():
    assert listen(only(prompts=2), "") == [
        (5000, Action.PROMPT),
        (10_000, Action.PROMPT),
        (15_000, Action.HANG_UP),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_an_interruption_comes_just_after_the_question_has_been_played(seed):
    text = f"I can help with that. Which order is it? {STATEMENTS}"
    [(at_ms, action)] = listen(only(interrupts=1), text, seed=seed)
    assert action is Action.INTERRUPT
    assert 200 <= at_ms - 9 * WORD_MS <= 700


def test_a_question_at_the_end_of_a_turn_is_waited_for():
    [(_, action)] = listen(only(interrupts=1), "I will refund your card. Shall I go ahead?")
    assert action is Action.REPLY


def test_a_long_speech_is_interrupted_after_a_whole_sentence():
    [(at_ms, action)] = listen(only(interrupts=1, listens_ms=5000), STATEMENTS)
    assert action is Action.INTERRUPT
    assert 200 <= at_ms - 2 * 13 * WORD_MS <= 700


def test_a_caller_who_could_not_answer_yet_listens_on():
    text = "Is it you? I will need to know your zip code. That is how I find your account."
    [(at_ms, _)] = listen(only(interrupts=1), text, would_cut_in=lambda words: "zip code." in words)
    assert 200 <= at_ms - 11 * WORD_MS <= 700


def test_a_list_of_steps_is_interrupted_after_the_first():
    text = "I see. Please restart the phone. Then tell me whether it has a signal."
    [(at_ms, action)] = listen(only(interrupts=1), text)
    assert action is Action.INTERRUPT
    assert 200 <= at_ms - 6 * WORD_MS <= 700


def test_a_caller_who_has_just_cut_in_hears_the_next_turn_out():
    text = "Who is it? Tell me your name."
    [(_, action)] = listen(only(interrupts=1), text, has_just_cut_in=True)
    assert action is Action.REPLY


def test_the_share_of_turns_that_are_interrupted_is_the_setting():
    text = "Who is it? Tell me your name."
    actions = [listen(only(interrupts=0.3), text, turn=turn)[0][1] for turn in range(300)]
    assert actions.count(Action.INTERRUPT) / 300 == pytest.approx(0.3, abs=0.07)


def test_backchannels_keep_three_seconds_apart_and_avoid_questions():
    eager = only(backchannels_per_minute=60)
    times = [at_ms for at_ms, action in listen(eager, STATEMENTS) if action is Action.BACKCHANNEL]
    assert len(times) > 8
    assert min(after - before for before, after in zip([0, *times], times, strict=False)) >= 3000
    question = "Would you like me to " + "wait and " * 30 + "cancel it?"
    assert [action for _, action in listen(eager, question)] == [Action.REPLY]


def test_coughs_and_asides_come_at_their_rates():
    habits = only(coughs_per_minute=10, asides_per_minute=4)
    minute = "word " * 200
    counts = Counter(
        action for turn in range(20) for _, action in listen(habits, minute, turn=turn)
    )
    assert counts[Action.COUGH] / 20 == pytest.approx(10, abs=2)
    assert counts[Action.ASIDE] / 20 == pytest.approx(4, abs=1.2)


def test_draws_depend_on_the_seed_and_the_turn_and_not_on_the_other_habits():
    def coughs(seed, turn, **others):
        done = listen(only(coughs_per_minute=9, **others), STATEMENTS, seed=seed, turn=turn)
        return [at_ms for at_ms, action in done if action is Action.COUGH]

    # A cough that is due together with another sound comes just after it.
    among_others = coughs(1, 2, backchannels_per_minute=9, asides_per_minute=9)
    assert coughs(1, 2) == pytest.approx(among_others, abs=300)
    assert coughs(1, 3) != coughs(1, 2) != coughs(2, 2)


def test_a_caller_who_cut_in_holds_on_longer_than_one_who_was_cut_into():
    habits = TurnTaking()
    assert [yields(habits, ms, caller_cut_in=False) for ms in (980, 1000)] == [False, True]
    assert [yields(habits, ms, caller_cut_in=True) for ms in (4980, 5000)] == [False, True]


def test_the_built_in_personas_differ_as_their_descriptions_say():
    def count(persona, wanted, text):
        habits = load_persona(persona).turn_taking
        done = [step for turn in range(12) for step in listen(habits, text, turn=turn)]
        return sum(action is wanted for _, action in done)

    asks, talks = "Who is it? Tell me your name.", STATEMENTS[:250]
    assert count("frustrated", Action.INTERRUPT, asks) > count("hard", Action.INTERRUPT, asks) + 5
    assert count("rambling", Action.BACKCHANNEL, talks) > 10
    assert count("terse", Action.BACKCHANNEL, talks) == 0
