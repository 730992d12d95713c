# What an LLM judge is told of each label. To change it, copy this file and name the copy as a
# judge's `rubric`. Stored judgements are tied to the exact text; `version` is for people.
version: 2

role: |
  You audit a conversation between a customer-service agent and a caller. Judge what happened,
  not how polite or how long it was. For every label, first quote or state the evidence in one
  short sentence, and only then give the verdict. Answer "unknown" only when the transcript can't
  settle it.

necessary: |
  An agent turn is necessary unless the task would have gone as well without it: it asks for what
  was already given and understood, repeats a step that was done, or adds nothing. The greeting,
  one goodbye, a first confirmation, a sensible test that finds nothing, and asking again for what
  was misheard are all necessary.
  yes: "Please switch airplane mode off."
  no: "What is your phone number?" when that number has just found the account; "I'll wait."

clarification_needed: |
  The agent has reason to doubt that it understood. What it just heard is unintelligible, garbled
  where it matters, self-contradictory or an incomplete value, fits several records where the
  caller meant one, or has just failed a look-up with nothing else to try. Go by what was heard.
  yes: no customer has the number heard; "my lamp order", and two orders hold a lamp.
  no: the caller hasn't yet given their name; a garbled word whose meaning is plain.

clarification_asked: |
  The agent asks the caller to repeat, spell, check or disambiguate something already said, or for
  another identifier in place of one that failed. A routine question for a new detail is not this.
  yes: "Could you spell that?"; "Two orders have a lamp. Which one?"; "Was that 15 or 50?"
  no: "What is your user id?", the first time; "Which cabin?"; "Shall I cancel it?"

confirmation_needed: |
  Judge at the time, without hindsight. It is needed in a turn that puts a settled action, one that
  a tool marked irreversible would carry out, to the caller, whatever they answer. It is also needed
  in the last turn before an irreversible call that was never put to them, and before the agent
  acts on a doubtful value. Once the caller has said yes, it isn't needed again.
  yes: "Shall I cancel W123?" "No, keep it."; the next turn cancels an order unasked.
  no: the agent lists options; the next turn only looks up a value that was plainly heard.

confirmation_asked: |
  The agent states an action of its own or a value, and asks for a yes.
  yes: "I'll add 2 GB for $4. Shall I go ahead?"; "I have 555-0142. Is that right?"
  no: "I'll add 2 GB now."; "Please confirm your email."; "Want more data?" (no price)

effort: |
  The caller repeats, respells, or corrects the agent. A first answer, a yes to a read-back, a new
  request, a change of mind, and arguing with a refusal that was understood are not effort.
  yes: "No, five, not nine."; giving the same number a second time.
  no: "Yes, cancel W123."; "On second thought, make it the blue one."

misheard: |
  The change from said to heard could make a competent listener do or answer something else, or it
  alters a phone number, id, name, birth date, address, zip code or email. It counts even if the
  agent guessed right. Punctuation, fillers, and spellings that sound alike and change no look-up
  don't count. A message with no "heard" came through unchanged.
  yes: said "No, don't", heard "Go on"; said "555-0142", heard "555-0192".
  no: said "2 GB, please", heard "um, two gigabytes"; said "it's the fare", heard "it's the fair".

confirmed: |
  Before the call, the agent stated this action with these values, and the caller then SAID yes to
  it. The yes may fill in a value that the agent left open, such as the card. One yes can cover
  several actions stated together, and another try after an error. A request or a pick from a list
  is not a yes, nor is a no heard as a yes, or an "mm-hm" while the agent speaks. A statement that
  was cut off wasn't made. A change of mind withdraws a yes. A yes with a condition counts only if
  the record shows that the condition held when the agent acted.
  yes: "Shall I cancel W123?" "If I get it all back, yes." The refund is in full.
  no: the same, but a fee is kept; "I want to cancel W123", and it is cancelled at once; the yes
  was to W123, but W128 is cancelled; a card that nobody named is charged.

right: |
  The value that the agent gave to a tool is the one that the caller SAID, or the true one,
  whatever its case, spacing or format.
  yes: said "five five five, oh one four two", used "555-0142".
  no: said "555-0142", heard and used "555-0192"; a value that the agent made up.

errors: |
  List each error once, at the turn where it first happened. The list may be empty.
  "asr": a mishearing that had an effect: a wrong value used, or a question asked again. A look-up
  that then fails, and the same value misheard again before its repair, belong to that one error.
  "caller": the caller's own slip, such as a wrong id that was heard as it was said.
  "tool": a call failed although its values were right.
  "agent": it used a wrong value that it had heard right, took a wrong action, or said something
  false. Set invented if it stated as fact what no policy, tool result or caller's words support.
  noticed_at is the first turn in which either party reacts to it, and repaired_at the first in
  which the right value is heard or the right state reached. Each is null if that never happens.
  One error: a name is misheard in turns 1 and 3, asked for in 2 and 4, and heard right in 5.
  Invented: "It will arrive on Friday", with no date anywhere. Not invented: a sum added wrongly.
  No error: a mishearing that the agent silently resolved; a refusal under the policy; a test that
  shows the fault being looked for; a needless question, a skipped confirmation or a transfer,
  which have labels of their own.

goal_achieved: |
  The caller ends with all that their instructions ask for and the policy allows, and with nothing
  else changed. Believe the tool results, not what either party claims.
  yes: a forbidden request was refused; the cause was found, and passed on by a necessary transfer.
  no: the agent says "it's cancelled", but no call cancelled it; the wrong order was changed.

escalation: |
  "none" if no call transferred the caller to a human. It is "necessary" if the policy demands it, or
  the agent could not settle the request with its tools, the caller's help and its policy. A refusal
  under the policy settles a request. A transfer that the caller demands is necessary only if the
  policy allows it and the agent first offered what it could. A caller who can't be heard makes one
  necessary only after the agent has asked again, and tried another identifier.
  necessary: a locked SIM, which the policy leaves to a person; the caller hears the refusal and
  the alternatives, and still insists on a person.
  unnecessary: "Get me a person", and the agent transfers without offering the top-up it could make.

caller_fault: |
  The caller is simulated too. It is at fault if it contradicts its instructions, invents a fact or
  a tool's result, or hangs up before the agent can finish. That is "critical" if it changed the
  outcome, "minor" if it didn't, and otherwise "none". Being misheard is not the caller's fault.
  critical: it says "I restarted the phone" with no such tool call, and the fault remains.
  minor: it gives a wrong zip code and corrects it.
  none: it is rude, vague or slow, but truthful.

cause: |
  "none" if the goal was achieved. Otherwise the earliest of these that decided the outcome. Name
  the policy's rule in your evidence, if one was broken.
  misheard_field: something misheard was never put right.
  wrong_information: the right kind of action with a wrong argument, or a false statement.
  wrong_decision: the agent did what the policy forbids, or refused what it allows.
  partly_resolved: some of the request was done, and the rest left.
  poor_guidance: the caller was never led through a step that only they could take.
  needless_escalation: an unnecessary transfer.
  caller_fault: a critical fault of the caller.
