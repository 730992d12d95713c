"""Live calls on a clock that the tests step, so that every time is exact."""

from functools import partial

import numpy as np
import pytest

from mmtau.audio.streaming.codec import Codec
from mmtau.call.live.caller import ANSWERED_TOO_LATE
from mmtau.metrics.causes.diagnosis import diagnose
from mmtau.metrics.turn_taking import call_timing
from mmtau.records import Assessment, Conversation, Ending, EventLog, Grade, Labels, ToolRequest
from tests.support.duplex import turns_of
from tests.support.lamp import Script
from tests.support.live import PITCH_READER, Bot, SteppedClock, patient, sound, stepped_call, think
from tests.support.speech import tone
from tests.support.timed_calls import DUPLEX

BYE = "###STOP###"
TWO_SECONDS = "word " * 40  # The fake synthesiser takes 10 ms for each character.
WAYS = pytest.mark.parametrize("sending", ["burst", "real time", "with silence"])


def call(script, caller, sending="burst", **others):
    bot = partial(Bot, script, sending=sending)
    return stepped_call(bot, caller, speech={"asr": PITCH_READER}, **others)


def as_conversation(transcript):
    details = {"events": transcript.events, "ending": transcript.ending}
    grade = Grade(success=False)
    return Conversation(id="", task_id="", trial=0, condition=DUPLEX, grade=grade, **details)


def timing_of(transcript):
    return call_timing(as_conversation(transcript))


def cause_of(transcript):
    return diagnose(Assessment(conversation=as_conversation(transcript), labels=Labels())).cause


def steady(ms, peak=0.1):
    """The first `sound` of a test, without its fade."""
    return Codec().encode(tone(300, ms / 1000, peak))


def loud_frames(bot):
    """The indexes of the frames in which the bot was sent a sound."""
    frames = Codec().samples(b"".join(bot.heard)).reshape(-1, 160)
    return np.flatnonzero(frames.std(axis=1) > 0.02)


class CutsIn(Script):
    """A caller who cuts in at the agent's first words."""

    def would_cut_in(self, words):
        return True


@WAYS
def test_the_agents_audio_becomes_turns_however_it_is_sent(sending):
    async def script(bot):
        bot.say(sound("Hello."), 500, sound("Who is calling?"))
        await bot.until_caller_ends()
        await bot.wait(800)
        bot.say(sound("Thank you."))

    caller = Script("It is Ann.", BYE)
    transcript = call(script, caller, sending)

    greeting, answer, _ = transcript.turns
    assert caller.heard == ["Hello. Who is calling?", "Thank you."]
    assert (greeting.said, greeting.said_source) == ("Hello. Who is calling?", "recognizer")
    assert len(turns_of(transcript, "agent")) == 2
    assert (answer.heard_source, as_conversation(transcript).hearing_known) == ("unknown", False)
    [response] = timing_of(transcript).responses
    assert 800 <= response.wait_ms <= 840
    assert transcript.ending is Ending.USER_STOP


def test_the_callers_times_are_those_of_the_frames_that_were_sent():
    async def script(bot):
        bots.append(bot)
        bot.say(sound("Hello."))

    bots = []
    [turn] = turns_of(call(script, Script(f"It is Ann, goodbye. {BYE}")), "caller")
    loud = loud_frames(bots[0])
    assert (turn.start_ms, turn.end_ms) == (20 * loud[0], 20 * loud[-1] + 20)


def test_a_long_pause_is_no_end_of_turn_while_more_is_queued():
    async def script(bot):
        bot.say(sound("One moment."), 1500, sound("Who is calling?"))

    caller = Script(BYE)
    call(script, caller)
    assert caller.heard == ["One moment. Who is calling?"]


def test_neither_a_click_nor_a_steady_background_is_speech():
    hiss = steady(1000, peak=0.01)
    sound("Hello.")

    async def script(bot):
        bot.say(hiss, steady(40), hiss, steady(600), hiss, hiss)

    [speech] = turns_of(call(script, Script(BYE)), "agent")
    assert 2040 <= speech.start_ms <= 2060
    assert speech.end_ms <= 2660


def interrupted(react, sending, words=2 * TWO_SECONDS):
    """A call whose caller cuts into a long greeting. `react` gets the bot as the caller starts."""

    async def script(bot):
        bot.say(sound("Shall I read the terms?", 2200), 400, steady(9000))
        await bot.until_caller_starts()
        await react(bot)

    habits = {"interrupts": 1, "prompts": 0}
    return timing_of(call(script, CutsIn(words, BYE), sending, habits=habits))


@pytest.mark.parametrize(
    ("sending", "clear"), [("burst", True), ("real time", True), ("with silence", False)]
)
def test_a_yield_is_timed_to_the_agents_last_sound(sending, clear):
    async def stop(bot):
        await bot.wait(400)
        bot.stop(clear=clear)

    [interruption] = interrupted(stop, sending).interruptions
    assert 400 <= interruption.talked_on_ms <= 460


def fading(ms):
    """A `steady` sound that falls to silence."""
    return Codec().encode(tone(300, ms / 1000) * np.linspace(1, 0, 16 * ms) ** 2)


@pytest.mark.parametrize(("fade_ms", "clear"), [(100, False), (240, True)])
def test_an_agent_that_fades_out_has_yielded(fade_ms, clear):
    async def fade(bot):
        await bot.wait(400)
        bot.stop(clear=clear)
        bot.say(fading(fade_ms))

    [interruption] = interrupted(fade, "with silence").interruptions
    assert 400 < interruption.talked_on_ms <= 460 + fade_ms


def test_a_quick_answer_to_a_short_interruption_is_not_taken_for_talking_on():
    async def stop_and_answer(bot):
        await bot.wait(400)
        bot.stop(clear=False)
        await bot.wait(560)
        bot.say(steady(2000))

    timing = interrupted(stop_and_answer, "real time", "word " * 10)
    assert [each.yielded for each in timing.interruptions] == [True]
    assert len(timing.responses) == 1


def test_a_caller_starts_no_sound_in_a_late_frame(monkeypatch):
    async def script(bot):
        bots.append(bot)
        bot.say(sound("Hello."))

    def start_ms():
        [turn] = turns_of(call(script, Script(f"It is Ann, goodbye. {BYE}")), "caller")
        assert turn.start_ms == 20 * loud_frames(bots[-1])[0]
        return turn.start_ms

    bots = []
    usual_ms = start_ms()
    lags = {usual_ms + 20 * frame: 140 - 20 * frame for frame in range(7)}
    monkeypatch.setattr(SteppedClock, "lags_ms", lags)
    assert start_ms() == usual_ms + 140


def test_a_clear_is_no_yield_if_the_agent_talks_on():
    async def only_clear(bot):
        await bot.wait(400)
        bot.call.agent.clear()

    [interruption] = interrupted(only_clear, "real time").interruptions
    assert not interruption.yielded


def test_a_pause_between_sentences_under_an_interruption_is_no_yield_and_no_cut_in():
    async def pause(bot):
        bot.stop(clear=False)
        bot.say(sound("Shall I read the terms?", 400), 1200, steady(3000))

    timing = interrupted(pause, "real time")
    assert [each.yielded for each in timing.interruptions] == [False]
    assert [each.cut_into for each in timing.caller_turns] == [False]


def test_a_clear_after_the_end_of_a_request_does_not_cut_it_off():
    async def script(bot):
        bot.say(sound("Shall I cancel it?"))
        await bot.wait(900)
        bot.stop()

    [request] = turns_of(call(script, Script(BYE), "real time"), "agent")
    assert not request.interrupted


def test_only_the_played_part_of_the_agents_own_transcript_is_said():
    cut = {}

    async def script(bot):
        bot.say(steady(4000), item="first")
        bot.say(steady(1000), item="second")
        bot.call.agent.set_words("first", "Your code is on its way and it is seven")
        bot.call.agent.set_words("second", "Goodbye.")
        await bot.wait(2000)
        cut.update(bot.call.agent.clear())

    [speech] = turns_of(call(script, Script(BYE)), "agent")
    assert cut == {"first": 2020, "second": 0}  # The frame that starts at 2,000 ms has gone out.
    assert (speech.said_source, speech.interrupted) == ("speaker", True)
    assert speech.said in ("Your code is", "Your code is on")
    assert speech.unplayed.endswith("seven")


def test_a_mark_comes_back_when_playback_reaches_it_or_is_cleared():
    times = []

    async def script(bot):
        def mark():
            bot.call.agent.mark(lambda: times.append(bot.call.clock.now_ms))

        mark()
        bot.say(sound("Hello."))
        mark()
        bot.say(steady(5000))
        mark()
        await bot.wait(1000)
        bot.stop()

    call(script, Script(BYE))
    assert times == [0, 600, 1000]


def test_silence_that_piled_up_in_a_hiccup_does_not_delay_the_answer():
    async def script(bot):
        bot.say(sound("Hello."))
        await bot.wait(700)
        bot.call.agent.add(b"\xff" * 8 * 240)
        await bot.until_caller_ends()
        await bot.wait(800)
        bot.say(sound("Thank you."))

    [response] = timing_of(call(script, Script("Ann.", BYE), "with silence")).responses
    assert response.wait_ms <= 880


def test_keys_go_as_messages_with_no_tones_if_the_platform_has_them():
    class WithKeys(Bot):
        def send_key(self, key):
            pressed.append((key, self.call.clock.now_ms))

    async def script(bot):
        bots.append(bot)
        bot.say(sound("Your number?"))

    pressed, bots = [], []
    stepped_call(partial(WithKeys, script), Script("[keypad: 12#]", BYE), habits={"prompts": 0})
    assert [key for key, _ in pressed] == ["1", "2", "#"]
    assert set(np.diff([at_ms for _, at_ms in pressed])) == {300}
    assert set(b"".join(bots[0].heard)) == {0xFF}


def test_a_reprompt_while_the_caller_thinks_is_not_held_against_the_agent():
    async def script(bot):
        bot.say(sound("Please say your name."))
        await bot.wait(7000)
        bot.say(sound("Are you still there?"))
        await bot.until_caller_ends()
        await bot.wait(800)
        bot.say(sound("Thank you."))

    caller = Script(think(6000, "It is Ann."), BYE)
    transcript = call(script, caller)

    assert [turn.said for turn in transcript.turns] == [
        "Please say your name.",
        "It is Ann.",
        "Thank you.",
    ]
    assert caller.heard == ["Please say your name.", "Thank you."]
    assert transcript.turns[1].latency.reply == pytest.approx(6, abs=0.1)
    (start, end), *_ = transcript.events.thinking
    assert (start, end) == pytest.approx((1300, 7050), abs=100)
    rebuilt = EventLog.from_turns(transcript.turns).with_thinking(transcript.events.thinking)
    assert rebuilt.thinking == transcript.events.thinking
    timing = timing_of(transcript)
    assert timing.dead_air == ()
    assert [(each.wait_ms <= 840, each.in_time) for each in timing.responses] == [(True, True)]


@pytest.mark.parametrize(("thinks_ms", "cut_ins"), [(4000, []), (0, [True])])
def test_speech_that_collides_with_a_slow_callers_first_words_is_no_cut_in(thinks_ms, cut_ins):
    async def script(bot):
        bot.say(sound("Your name?"))
        await bot.until_caller_starts()
        await bot.wait(300)
        bot.say(sound("Hello?"))

    caller = Script(think(thinks_ms, TWO_SECONDS), BYE)
    timing = timing_of(call(script, caller, habits={"prompts": 0}))
    assert [each.cut_into for each in timing.caller_turns] == cut_ins


def test_a_reply_is_dropped_once_if_the_agent_says_something_new_meanwhile():
    async def script(bot):
        bot.say(sound("Shall I look?"))
        for words in ("Shall I close your account?", "And cancel your card?"):
            await bot.wait(2500)
            bot.say(sound(words))

    def again(context):
        assert (context.interruption.played, context.interruption.unplayed) == ("", "Yes.")
        return think(2000, "No.")(context)

    caller = Script(think(2000, "Yes."), again, BYE)
    transcript = call(script, caller, habits={"prompts": 0})

    assert caller.heard == ["Shall I look?", "Shall I close your account?"]
    assert [turn.said for turn in turns_of(transcript, "caller")] == ["No."]
    assert ANSWERED_TOO_LATE in transcript.warnings


@pytest.mark.parametrize(
    ("hangs_up_after_ms", "ending"), [(6000, Ending.USER_ERROR), (1000, Ending.AGENT_STOP)]
)
def test_hanging_up_on_a_slow_caller_is_an_outage(hangs_up_after_ms, ending):
    async def script(bot):
        bot.say(sound("Hello."))
        await bot.until_caller_ends()
        bot.say(sound("Anything else?"))
        await bot.wait(hangs_up_after_ms)
        bot.call.hang_up("agent")

    transcript = call(script, Script("It is Ann.", think(6000, "No.")))
    assert transcript.ending is ending
    assert transcript.turns[-1].said == "Anything else?"


def test_thinking_does_not_use_up_the_calls_time():
    async def script(bot):
        bot.say(sound("Hello."))
        await bot.until_caller_ends()
        bot.say(sound("Thank you."))

    limits = patient(max_call_seconds=5)
    assert call(script, Script(think(4000, "Ann."), BYE), limits=limits).ending is Ending.USER_STOP
    assert call(script, Script(think(5200, "Ann."), BYE), limits=limits).ending.is_outage


@WAYS
def test_a_silent_agent_fails(sending):
    async def script(bot):
        pass

    transcript = call(script, Script(BYE), sending, habits={"prompt_after_ms": 2000})
    assert (transcript.ending, cause_of(transcript)) == (Ending.TIMEOUT, "hung_up_on_silence")


def test_an_endless_talker_fails():
    async def script(bot):
        while True:
            bot.say(sound("And another thing."), 400)
            await bot.wait(1000)

    transcript = call(script, Script(BYE), limits=patient(max_speech_seconds=8))
    assert (transcript.ending, cause_of(transcript)) == (Ending.TIMEOUT, "never_stopped")
    assert transcript.events.end_ms < 9000


@pytest.mark.parametrize("flood", ["audio", "marks"])
def test_a_flood_fails_the_agent(flood):
    async def script(bot):
        bot.say(1000)
        while True:
            bot.say(60_000) if flood == "audio" else bot.call.agent.mark(print)

    transcript = call(script, Script(BYE))
    assert transcript.ending is Ending.AGENT_ERROR
    assert "flooded" in transcript.detail


def test_transcripts_of_audio_that_is_never_played_are_not_kept_without_end(monkeypatch):
    monkeypatch.setattr("mmtau.call.live.agent_words._MOST_TRANSCRIBED_AHEAD_MS", 3000)

    async def script(bot):
        for number in range(4):
            bot.stop()
            bot.say(hello if number == 3 else 20, item=str(number))
            bot.call.agent.set_words(str(number), "Its own words.")

    hello = sound("Hello.")
    assert [turn.said for turn in call(script, Script(BYE)).turns] == ["Hello."]


def test_an_agent_that_hangs_up_at_once_cannot_pass_for_having_done_no_wrong():
    async def script(bot):
        bot.call.hang_up("agent")

    assert call(script, Script(BYE)).ending is Ending.AGENT_ERROR


def test_the_limit_on_failed_tool_calls_ends_the_call():
    async def script(bot):
        while True:
            await bot.call.run_tools([ToolRequest(name="no_such_tool", arguments={})])

    transcript = call(script, Script(BYE), limits=patient(max_errors=2))
    assert transcript.ending is Ending.TOO_MANY_ERRORS
    assert len(transcript.turns[0].tool_calls) == 2


def test_a_bug_in_a_users_endpoint_is_an_outage_of_that_call():
    async def script(bot):
        raise KeyError("type")

    transcript = call(script, Script(BYE))
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert "KeyError: 'type' (test_loop.py, line" in transcript.detail


def test_the_caller_answers_the_first_hearing_and_the_record_has_both():
    async def script(bot):
        bot.say(sound("That is $15.", slowed="That is $50."))

    caller = Script(BYE)
    [speech] = call(script, caller, channel="phone").turns
    assert caller.heard == ["That is $15."]
    assert (speech.said, speech.heard) == ("That is $50.", "That is $15.")
