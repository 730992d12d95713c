"""Transcripts as people export them. The samples are model-written, after each API's docs."""

import json

import numpy as np
import openpyxl
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.ingest.calls.sources import Source, are_calls
from mmtau.ingest.calls.transcripts.reading import read_transcripts
from tests.support.commands import mmtau, refusal

HELLO, REFILL, READY = "Hello, how can I help?", "I need a refill, please.", "It is ready at 4:30."
DIALOGUE = [("agent", HELLO), ("caller", REFILL), ("agent", READY)]
SPANS = [(500, 2250), (3100, 5400), (6200, 8750)]
ROLES = [("assistant", HELLO), ("user", REFILL), ("assistant", READY)]
MESSAGES = [{"role": role, "content": text} for role, text in ROLES]
VTT = f"""WEBVTT

NOTE exported

00:00.500 --> 00:02.250
<v Agent>{HELLO}</v>

two
00:00:03.100 --> 00:00:05.400 align:start
<v.loud Caller>I need a <i>refill</i>,
please.

00:00:06.200 --> 00:00:08.750
<v Agent>{READY}
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, agents=()):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_text(text)
        return read_transcripts(Source(tmp_path / name, name), agents)

    return read


def words(call):
    return [(turn.speaker, turn.said) for turn in call.turns]


def spans(call):
    return [(turn.start_ms, turn.end_ms) for turn in call.turns]


def as_lines(rows):
    return "\n".join(map(json.dumps, rows))


def table(header, times, delimiter=","):
    rows = [[who, f'"{text}"', *time] for (who, text), time in zip(DIALOGUE, times, strict=True)]
    return "\n".join([header, *map(delimiter.join, rows)])


UNTIMED = {
    "list.json": MESSAGES,
    "wrapped.json": {
        "data": [{"messages": [{"role": "system", "content": "Be kind."}, *MESSAGES]}]
    },
    "blocks.json": [{"role": r, "content": [{"type": "text", "text": t}]} for r, t in ROLES],
    "sharegpt.json": {
        "conversations": [{"from": "human" if r == "user" else "gpt", "value": t} for r, t in ROLES]
    },
    "zendesk.json": [{"author": {"type": who}, "body": text} for who, text in DIALOGUE],
    "as-text.json": {"type": "call", "transcript": "\n".join(": ".join(t) for t in DIALOGUE)},
    "langchain.json": [{"type": who, "data": {"content": text}} for who, text in ROLES],
    "named.txt": "Agent: Sam Smith\nCustomer: Ann Lee\n---\n" + "\n".join(map("\t".join, DIALOGUE)),
    "a-message-a-line.jsonl": as_lines(MESSAGES),
    "a-call-a-line.jsonl": as_lines([{"messages": MESSAGES}]),
    "titled.csv": "Transcript\n\n" + table("Speaker;Message Text", [()] * 3, ";") + "\n;\n",
    "newest-first.csv": (
        f'Sent At,Sender,Body\n3/4/2026 1:00 PM,Bot,{READY}\n3/4/2026 12:59 PM,User,"{REFILL}"\n'
        f'3/4/2026 12:58 PM,Bot,"{HELLO}"'
    ),
    "a-call-a-row.csv": f'date,transcript\n3,"Agent: {HELLO}\nCaller: {REFILL}\nAgent: {READY}"',
    "plain.txt": f"AGENT: {HELLO}\ncustomer:{REFILL}\n[hold music]\nAgent : {READY}\nSystem: Ended",
    "header.txt": f"Date: May 3\nQueue: Rx\n\nAgent: {HELLO}\nAnn Lee: {REFILL}\nAgent: {READY}",
    "markdown.txt": f"**Sam (Agent):** {HELLO}\n\n**Ann**: {REFILL}\n\n**Sam (Agent):** {READY}",
    "starts.txt": f"[00:01] Rep: {HELLO}\nCaller (00:03): {REFILL}\nRep  0:06\n{READY}",
    "one-line.txt": f"Agent: {HELLO} Customer: {REFILL} Agent: {READY}",
    "one-line.csv": f'agent,transcript\nSam,"Agent: {HELLO} Caller: {REFILL} Agent: {READY}"',
    "dashes.txt": f"Contact: Ann\nAgent: {HELLO}\nCustomer - {REFILL}\nAgent: {READY}",
    "phone.txt": f"Agent: {HELLO}\n+1 202 555 0143: {REFILL}\nAgent: {READY}",
    "joined.txt": (
        f"Fin from Acme: {HELLO}\n(10:15) *** Ann joined ***\nVisitor: {REFILL}\n"
        f"Fin from Acme: {READY}"
    ),
    "queue.csv": f'from,channel,text\nBot,support,"{HELLO}"\nAnn,support,"{REFILL}"\nBot,,{READY}',
    "speakers-ids.json": [message | {"id": message["role"]} for message in MESSAGES],
    "attachment.json": [MESSAGES[0], MESSAGES[1] | {"file": "box.jpg"}, MESSAGES[2]],
    "audio.json": [*MESSAGES[:2], {"role": "assistant", "audio": {"transcript": READY}}],
    "notes.json": [
        *MESSAGES,
        {"role": "agent", "body": "Rude caller.", "public": False},
        {"role": "agent", "body": "Rude caller.", "part_type": "note"},
    ],
    "intercom.json": {"source": MESSAGES[0], "conversation_parts": {"parts": MESSAGES[1:]}},
    "colours.txt": f"\x1b[32mCustomer Service:\x1b[0m {HELLO}\nAnn:\n{REFILL}\n[Bot] {READY}",
}
SECONDS = [("0.5", "2.25"), ("3.1", "5.4"), ("6.2", "8.75")]
TIMED = {
    "teams.vtt": VTT,
    "zoom.vtt": VTT.replace("<v Agent>", "Agent: ").replace("<v.loud Caller>", "Ann: "),
    "cues.srt": (
        f"1\n00:00:00,500 --> 00:00:02,250\nAgent: {HELLO}\n\n2\n00:00:03,100 --> 00:00:05,400\n"
        f"Caller: {REFILL}\n\n3\n00:00:06,200 --> 00:00:08,750\nAgent: {READY}\n"
    ),
    "seconds.csv": table("role,text,start,end", SECONDS),
    "bare-milliseconds.csv": table("role,text,start,end", [map(str, span) for span in SPANS]),
    "thousands.csv": table(
        "role;text;Start (ms);End (ms)", [(f"{a:,}", f"{b:,}") for a, b in SPANS], ";"
    ),
    "decimal-commas.csv": table(
        "role;text;startTime;endTime", [[t.replace(".", ",") for t in s] for s in SECONDS], ";"
    ),
    "durations.tsv": table(
        "who\ttext\ttime\tduration",
        [("0:00.5", "1.75"), ("0:03.1", "2.3"), ("0:06.2", "2.55")],
        "\t",
    ),
    "ranges.txt": "\n".join(
        f"[{a} - {b}] {who}: {text}" for (who, text), (a, b) in zip(DIALOGUE, SECONDS, strict=True)
    ),
    "words.json": {
        "transcript": "ignored, since the next has more",
        "transcript_object": [
            message | {"words": [{"start": float(a), "end": 0}, {"start": 0, "end": float(b)}]}
            for message, (a, b) in zip(MESSAGES, SECONDS, strict=True)
        ],
    },
}


@pytest.mark.parametrize("name", UNTIMED)
def test_every_form_gives_the_same_turns_and_invents_no_times(read, name):
    (call,) = read(name, UNTIMED[name])
    assert words(call) == DIALOGUE
    assert not call.is_timed
    assert not call.tools_seen


@pytest.mark.parametrize("name", TIMED)
def test_every_spelling_of_times_gives_the_same_milliseconds(read, name):
    (call,) = read(name, TIMED[name])
    assert (words(call), spans(call), call.warnings) == (DIALOGUE, SPANS, ())


def test_a_workbook_is_read_like_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Speaker", "Text"), *DIALOGUE]:
        book.active.append(row)
    book.save(tmp_path / "call.xlsx")
    (call,) = read_transcripts(Source(tmp_path / "call.xlsx", "call.xlsx"), ())
    assert words(call) == DIALOGUE


def test_times_of_day_count_from_the_first_turn(read):
    times = [[f"2026-03-04T14:00:0{each}Z" for each in span] for span in SECONDS]
    (call,) = read("call.csv", table("role,text,start,end", times))
    assert spans(call) == [(start - 500, end - 500) for start, end in SPANS]


@pytest.mark.parametrize(
    ("times", "why"),
    [
        ([("0.5", "2.25"), ("3.1", ""), ("6.2", "8.75")], "both a start and an end"),
        ([("0.5", "2.25"), ("5.4", "3.1"), ("6.2", "8.75")], "can't be read"),
        ([("0", "60"), ("120", "180"), ("240", "300")], "can't be read"),
    ],
)
def test_doubtful_times_are_dropped_with_a_warning_and_the_words_are_kept(read, times, why):
    (call,) = read("call.csv", table("role,text,start,end", times))
    assert (words(call), call.is_timed) == (DIALOGUE, False)
    assert why in call.warnings[0]


def test_ends_that_were_copied_from_the_next_start_give_no_instant_answers(read):
    rows = [f"{('agent', 'caller')[n % 2]},Some words here,{n * 2},{n * 2 + 2}" for n in range(6)]
    (call,) = read("call.csv", "\n".join(["role,text,start,end", *rows]))
    assert not call.is_timed
    assert "hides the silences" in call.warnings[0]


def test_an_uh_huh_during_the_agents_speech_is_a_backchannel(read):
    (call,) = read("call.vtt", VTT + "\n00:07.000 --> 00:07.400\n<v Caller>Uh-huh.\n")
    assert [turn.kind for turn in call.turns] == ["speech"] * 3 + ["backchannel"]


ARGUMENTS = {"rx": "RX-4471902"}
FUNCTION = {"name": "refill", "arguments": json.dumps(ARGUMENTS)}
FAILURE = "Error: out of stock"
TOOL_USES = {
    "openai": [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "a", "function": FUNCTION}]},
        {"role": "tool", "tool_call_id": "a", "content": FAILURE},
    ],
    "functions": [
        {"role": "assistant", "function_call": FUNCTION},
        {"role": "function", "name": "refill", "content": FAILURE},
    ],
    "responses": [
        {"type": "function_call", "call_id": "a", **FUNCTION},
        {"type": "function_call_output", "call_id": "a", "output": FAILURE},
    ],
    "anthropic": [
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "Hm."},
                {"type": "tool_use", "id": "a", "name": "refill", "input": ARGUMENTS},
            ],
        },
        {
            "role": "user",
            "content": [
                {
                    "type": "tool_result",
                    "tool_use_id": "a",
                    "content": "out of stock",
                    "is_error": True,
                }
            ],
        },
    ],
    "gemini": [
        {"role": "model", "parts": [{"functionCall": {"name": "refill", "args": ARGUMENTS}}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "refill", "response": FAILURE}}]},
    ],
    "one-row": [{"role": "tool", "result": FAILURE, **FUNCTION}],
    "reported": [{"role": "agent", "tool_calls": [FUNCTION | {"result": FAILURE}]}],
}


@pytest.mark.parametrize("form", TOOL_USES)
def test_a_tool_call_and_its_result_belong_to_the_agents_next_words(read, form):
    (call,) = read("call.json", [*MESSAGES[:2], *TOOL_USES[form], MESSAGES[2]])
    (tool,) = call.turns[2].tool_calls
    assert (words(call), call.tools_seen) == (DIALOGUE, True)
    assert (tool.name, tool.arguments, tool.result, tool.error) == (
        "refill",
        ARGUMENTS,
        FAILURE,
        True,
    )


def test_a_result_without_its_tool_call_shows_that_tools_are_unseen(read):
    stray = {"role": "tool", "tool_call_id": "b", "content": "Cancelled"}
    (call,) = read("call.json", [*MESSAGES, *TOOL_USES["openai"], stray])
    assert not call.tools_seen


def test_results_that_come_in_another_order_find_their_tool_calls(read):
    requests = [{"id": id, "function": {"name": "find", "arguments": "{oops"}} for id in "ab"]
    results = [{"role": "tool", "tool_call_id": id, "content": id.upper()} for id in "ba"]
    (call,) = read(
        "call.json", [MESSAGES[1], {"role": "assistant", "tool_calls": requests}, *results]
    )
    found = [(each.id, each.result, each.malformed) for each in call.turns[1].tool_calls]
    assert found == [("a", "A", "{oops"), ("b", "B", "{oops")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Call ID,role,text\n7,agent,Hi\n8,agent,Hi\n7,user,Bye\n8,user,Bye"),
        ("b.csv", "id,role,text\n7,agent,Hi\n7,user,Bye\n8,agent,Hi\n8,user,Bye"),
        ("c.csv", "ticket,role,text\n7,agent,Hi\n,user,Bye\n8,agent,Hi\n,user,Bye"),
        ("d.txt", "=== Call 7 ===\nAgent: Hi\nUser: Bye\n\nCall ID: 8\nAgent: Hi\nUser: Bye"),
        (
            "e.json",
            {id: [{"role": "agent", "text": "Hi"}, {"role": "user", "text": "Bye"}] for id in "78"},
        ),
    ],
)
def test_one_file_can_have_several_calls_even_with_the_same_words(read, name, content):
    first, second = read(name, content)
    assert (first.name, second.name) == ("7", "8")
    assert words(first) == words(second) == [("agent", "Hi"), ("caller", "Bye")]
    assert first.digest != second.digest


def test_a_rule_inside_a_message_neither_divides_the_call_nor_loses_words(read):
    first = (
        "Caller: Well?\nAgent: Here it is.\n---\n\nTake two a day.\nCaller: Thanks.\nAgent: Bye."
    )
    one, _ = read("calls.txt", f"{first}\n---\nAgent: Hi\nCaller: Bye")
    assert [said for _, said in words(one)] == [
        *("Well?", "Here it is.\nTake two a day."),
        *("Thanks.", "Bye."),
    ]


def test_a_colon_inside_a_message_starts_no_turn(read):
    reply = "Here it is.\nYour order number: 12\n- Shipping: free\nTotal: $5\nSee https://a.example"
    (call,) = read("call.txt", f"Caller: Well?\nAgent: {reply}\n  Gift Wrap: no")
    assert words(call) == [("caller", "Well?"), ("agent", f"{reply}\nGift Wrap: no")]


@pytest.mark.parametrize(
    "speakers",
    [
        ("Speaker 1", "Speaker 2"),
        ("Sam", "Ann"),
        ("Agent", "Caller", "Supervisor"),
        ("Agent", "Caller", "Maria de la Cruz"),
        ("Bot", "Customer", "Human"),
        ("Callee", "Caller"),
        ("User", "System"),
    ],
)
def test_the_agent_is_never_guessed(read, speakers):
    text = "\n".join(f"{speaker}: How can I help you?" for speaker in speakers)
    with pytest.raises(InputError, match=f"{speakers[-1]}.*--agent-speaker"):
        read("call.txt", text)
    (call,) = read("call.txt", text, agents=[speakers[-1].upper()])
    assert [turn.speaker for turn in call.turns][-2:] == ["caller", "agent"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", as_lines(MESSAGES)[:-9], "line 3: the JSON is cut off"),
        ("b.json", {"duration": 31}, "no turns with a speaker"),
        ("c.json", "[" * 99 + "]" * 99, "nested more than 40 deep"),
        ("d.csv", "role,text\nagent,Hello, there", "row 2: it has more cells than the header"),
        ("e.csv", 'role,text\nagent,"Hello\nuser,Hi', "check the quotes"),
        ("f.csv", "role,text\nagent,Hello\n,Hi", "row 3: it has no speaker"),
        (
            "g.csv",
            "turn,role,text\n1,agent,A\n2,user,B\n1,agent,C",
            "row 4: the turn numbers start",
        ),
        pytest.param(
            "h.csv", "role,text\n" + "user,Hi\n" * 5001, "5,000 messages", marks=pytest.mark.slow
        ),
        ("i.txt", "Agent: " + "la " * 7000, "line 1: the limit is 20,000 characters"),
        ("j.vtt", VTT.replace("<v Agent>", ""), "00:00:00.500: it has no speaker"),
        ("k.vtt", VTT.replace("00:00:06.200", "6 s"), "only 2 of its 3 cues"),
        ("l.csv", 'id,transcript\n1,"Bot: Hi\nUser: Hi"\n2,"Hi\nHi"', "row 3: no line of its"),
        ("m.txt", "Sam: acme how can I help\nCaller: a refund\nBoss: done", "'Sam', 'Boss'"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.json", [{"messages": MESSAGES}] * 3, "2 calls"),
        ("b.csv", "call,role,text\na,bot,Hi\nb,bot,Hi\nc,bot,Hi", "2 calls"),
        ("c.csv", "id,transcript" + '\n1,"Bot: Hi\nUser: Hi"' * 3, "2 calls"),
        ("d.txt", "Bot: Hi\nUser: Hi\n---\n" * 3, "2 calls"),
        ("e.txt", "Bot: Hi" + "\n" * 2_000_001, "2,000,000 lines"),
    ],
    ids=list("abcde"),
)
def test_a_file_past_a_limit_is_refused(read, name, content, limit, monkeypatch):
    monkeypatch.setattr("mmtau.ingest.calls.transcripts.transcript.MAX_CALLS", 2)
    with pytest.raises(InputError, match=f"the limit is {limit}"):
        read(name, content)


def test_a_message_whose_words_arent_found_gets_a_warning(read):
    (call,) = read("call.json", [MESSAGES[1], {"role": "assistant", "answer": READY}])
    assert [warning[:22] for warning in call.warnings] == [
        "messages were left out",
        "only the caller speaks",
    ]


def test_a_label_names_the_speaker_of_a_cue_that_has_no_voice(read):
    (call,) = read("call.vtt", VTT.replace("<v.loud Caller>", "Caller: "))
    assert words(call) == DIALOGUE


def test_a_call_in_plain_text_has_unseen_tools_even_if_others_in_its_file_have_some(read):
    calls = [{"messages": TOOL_USES["openai"]}, {"transcript": "User: Cancel.\nAgent: Done."}]
    assert [call.tools_seen for call in read("calls.json", calls)] == [True, False]


KEYS = st.sampled_from(["role", "content", "messages", "tool_calls", "type", "start", "end", "id"])
LEAVES = st.sampled_from([None, True, 1, 2.5, "", "user", "agent", "tool", "tool_use", "Hi\nA: b"])
JSON = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(KEYS, JSON, max_size=4), max_size=2))
def test_any_json_gives_calls_or_a_message(tmp_path_factory, messages):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps([*messages, *MESSAGES]))
    try:
        outcome = len(read_transcripts(Source(path, "any.json"), ())) > 0
    except InputError as error:
        outcome = str(error).startswith(str(path))
    assert outcome


def test_other_json_is_left_to_the_importer_of_results(tmp_path):
    (tmp_path / "other.json").write_text('{"info": 1}')
    assert not are_calls([tmp_path])


def test_a_folder_is_imported_ungraded_and_a_second_import_adds_only_what_is_new(tmp_path):
    calls, run = tmp_path / "calls", tmp_path / "run"
    calls.mkdir()
    (calls / "tools.json").write_text(json.dumps([*MESSAGES[:2], *TOOL_USES["openai"]]))
    (calls / "names.txt").write_text("Sam: Hello.\nAnn: Hi.")
    (calls / "mono.en.vtt").write_text(VTT)
    (calls / "mono.json").write_text('{"queue": "refills"}')
    (calls / "other.vtt").write_text(VTT.replace("help", "assist"))
    soundfile.write(calls / "mono.wav", np.zeros(9 * 8000), 8000, "ULAW")
    soundfile.write(calls / "other.wav", np.zeros(8000), 8000)

    first = mmtau("import", calls, "--out", run)
    assert "Imported 2 new calls, and skipped 2 files" in first.err
    assert "so they aren't the same call" in first.err
    assert "Imported 1 new call," in mmtau("import", calls, "--out", run, "--agent-speaker=Sam").err
    other_way = refusal("import", calls / "names.txt", "--out", run, "--agent-speaker=Ann")
    assert "with other speakers as the agent" in other_way

    rows = {row["task_id"]: row for row in mmtau("export", run).rows}
    assert {name: row["status"] for name, row in rows.items()} == dict.fromkeys(
        ["mono", "tools", "names"], "ungraded"
    )
    assert [(turn["start_ms"], turn["end_ms"]) for turn in rows["mono"]["turns"]] == SPANS
    assert soundfile.info(run / rows["mono"]["recording"]).duration == 9
    assert rows["tools"]["turns"][-1]["tool_calls"][0]["name"] == "refill"
