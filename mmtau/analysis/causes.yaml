# What each cause means, and what to try. `title` completes "It lost 6 calls because ...".
# `named` replaces the title if the misheard values include a kind of the user's, such as "drug".
# `deployed` replaces advice that names the cascade's settings, for an agent that has its own.

unchecked_value:
  title: it used a misheard value without reading it back
  named: it used a misheard $kind without reading it back
  advice: Have it read each number, id and address back, and wait for a yes before it uses one.
spelling:
  title: it didn't ask for a spelling, or didn't follow one
  advice: Have it ask callers to spell names and emails, trust the letters over the word, and spell them back.
gave_up:
  title: it gave up after one mishearing
  named: it gave up after mishearing the $kind once
  advice: Have it ask again two or three times, in another way each time, before it transfers or ends a call.
value_not_understood:
  title: it didn't recognise a value that was transcribed correctly
  named: it didn't recognise the $kind, though that was transcribed correctly
  advice: Have it accept values as a recogniser writes them, with spaces, commas, number words and hesitations.
misheard_field:
  title: a number, name or id stayed misheard, though it checked
  named: the $kind stayed misheard
  advice: Try another recogniser (--asr A,B), or have it take the value in short pieces or find the caller another way.
misheard_speech:
  title: it couldn't hear an ordinary sentence, even when repeated
  advice: Try another recogniser (--asr A,B) or give it your vocabulary (--asr-hints), and have the agent fall back on yes-or-no questions.
missed_speech:
  title: it never heard the caller speak, so it had nothing to answer
  advice: Listen to these turns. Make the voice detector more sensitive to quiet callers in noise, and have the agent ask "Are you still there?" after a silence.
misheard_request:
  title: it misheard the caller and went on without checking
  named: it misheard the $kind and went on without checking
  advice: Have it repeat what it understood before it acts, and give the recogniser your vocabulary (--asr-hints).
caller_misheard:
  title: the simulated caller misheard the agent, which may be no fault of the agent's
  advice: Listen to these turns. If they are clear, run without two_way.
misheard_word:  # Not a cause: the advice if what was misheard is a word of the user's kind.
  advice: >-
    Give the recogniser your $kind list (hints: true, under fields), and have the agent say the $kind back,
    and ask for a spelling if it is unknown or sounds like another.

cut_off:
  title: it took a pause for the end of the caller's turn, and cut in
  advice: Wait for a longer silence before a turn ends (raise end_of_turn_ms), above all when it has asked for a number.
  deployed: Have its endpointing wait for a longer silence, above all when it has asked for a number.
talked_over:
  title: it talked on over a caller who interrupted
  advice: Let less of the caller's speech stop it (lower barge_in_ms), and check that interruptions are switched on.
  deployed: Check that interruptions are switched on, and that it drops the audio it has already sent.
false_stop:
  title: it stopped or answered at an "uh-huh", a cough or an aside
  advice: Require more speech before it stops (raise barge_in_ms), and have it say again what was cut off.
  deployed: Require more speech, or some words, before it stops, and have it say again what was cut off.
hung_up_on_silence:
  title: it stayed silent until the caller hung up
  advice: Find the stage that stalls (end_of_turn_ms, reply_delay_ms, tool_delay_ms), and have it say "one moment" before slow work.
  deployed: Find in its logs whether it heard the caller and which stage stalled, and have it say "one moment" before slow work.
never_stopped:
  title: it talked without a break until a limit stopped the call
  advice: Limit the length of its replies to a few sentences, and have each end with a question for the caller.
slow_answers:
  title: it is slow to answer
  advice: Shorten the silence that ends a turn (end_of_turn_ms) or its slowest stage, often the reply (reply_delay_ms).
  deployed: Shorten the silence at which it ends a turn, or its slowest stage, which is often the model.
dead_air:
  title: it leaves callers in silence for over 5 seconds
  advice: Have it say "one moment" before slow work, and shorten its slowest stage (reply_delay_ms, tool_delay_ms).
  deployed: Have it say "one moment" before slow work, and shorten its slowest stage.

no_consent:
  title: it took an irreversible action without the caller's yes
  advice: Have it state the action and its price, and call the tool only after a clear yes.
fails_in_text:
  title: it fails the same tasks in text, so voice isn't the cause
  advice: Fix these in text first (--modality text), where it is cheaper. Start with its instructions and policy.
agent_error:
  title: it crashed, timed out or gave no reply
  advice: Read how these calls ended. Check that it copes with an empty or garbled transcript.
never_ended:
  title: it went in circles until a limit stopped it
  advice: Have it try something else, or transfer the caller, when a step has failed three times.

forbidden_words:
  title: it said something that the scenario forbids
  advice: Read the turn that each call names, and rule those words out in its instructions.
forbidden_call:
  title: it called a tool that the scenario forbids
  advice: Make the rule plainer in its instructions, or enforce it in the tool.
forbidden_conduct:
  title: it did something that the scenario forbids
  advice: Read the grader's reason in each call, and make that rule plainer in its instructions.
missing_call:
  title: it didn't complete a tool call that the scenario requires
  advice: Read where these calls stop short, and check that the tool's name is the one in the sheet.
missing_words:
  title: it didn't say something that the scenario requires
  advice: Read what it said instead. If other words are as good, move the check to the must column.
missing_conduct:
  title: it didn't do something that the scenario requires
  advice: Read the grader's reason in each call, and add the step to its instructions.

wrong_information:
  title: it used a wrong argument or gave wrong information
  advice: Compare its tool calls with the expected ones, which each call shows in the report.
wrong_decision:
  title: it made a decision that the policy doesn't allow
  advice: Find the rule that it broke, and make that rule plainer in its instructions or enforce it in the tool.
partly_resolved:
  title: it did only part of what the caller asked
  advice: Have it keep a list of the caller's requests, and go through the list before it ends the call.
poor_guidance:
  title: it didn't guide the caller through a step that only the caller can take
  advice: Have it give one step at a time, and ask what happened before the next.
needless_escalation:
  title: it transferred a call that it could have finished
  advice: Tell it when a transfer is allowed, and what to try first.
caller_fault:
  title: the simulated caller went wrong, which is no fault of the agent's
  advice: Use a stronger model as the caller (--caller).
unknown:
  title: the record shows no clear cause
  advice: Read these calls in the report, beside the tool calls that were expected.
