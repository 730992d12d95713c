# What an LLM judge is told of each label. To change it, copy this file and name the copy as a
# judge's `rubric`. Stored judgements are tied to the exact text; `version` is for people.
version: 1

role: |
  You audit a conversation between a customer-service agent and a caller. Judge what happened,
  not how polite or how long it was. For every label, first quote or state the evidence in one
  short sentence, and only then give the verdict. Answer "unknown" only when the transcript can't
  settle it.

necessary: |
  An agent turn is necessary unless the task would have gone as well without it: it asks for what
  was already given and understood, repeats a step that was done, or adds nothing. The greeting,
  one goodbye, a confirmation, and asking again for what was misheard are all necessary.
  yes: "Please switch airplane mode off."
  no: "What is your phone number?" when that number has just found the account.

clarification_needed: |
  What the agent heard is unintelligible or ambiguous, lacks something that it requires, or has
  just failed a look-up. Go by what was heard, not by what was said.
  yes: the caller hasn't yet said who they are; no customer has the number that was heard.
  no: the caller gave what was asked for, and it worked.

clarification_asked: |
  The agent asks the caller to repeat, spell or specify something, or to check a value that failed.
  yes: "Could you spell that?"; "Which order is it?"; "May I have your email address?"
  no: "Please restart the phone."; "Shall I cancel it?"; "Anything else?"

confirmation_needed: |
  This is the agent's last turn before a call marked irreversible, or the agent is about to act on
  a doubtful value. If the caller's yes to that call came earlier, it was needed in the turn that
  asked for the yes, and not again.
  yes: the agent's next turn cancels an order.
  no: the agent's next turn only looks something up with a value that was plainly heard.

confirmation_asked: |
  The agent states an action or a value, and asks for a yes.
  yes: "I'll add 2 GB for $4. Shall I go ahead?"; "I have 555-0142. Is that right?"
  no: "I'll add 2 GB now."; "Please confirm your email address." (it states no value)

effort: |
  The caller has to repeat, respell or correct something.
  yes: "No, five, not nine."; giving the same number a second time.
  no: giving a number for the first time; "Yes, cancel order W123."

misheard: |
  What was heard differs from what was said in its meaning, or in a phone number, id, name, birth
  date, address, zip code or email. A message with no "heard" came through unchanged.
  yes: said "No, don't", heard "Go on"; said "555-0142", heard "555-0192".
  no: said "2 GB, please", heard "two gigabytes please".

confirmed: |
  Before the call, the agent stated this action with these values, and the caller then SAID yes to
  it. One yes can cover several actions that were stated together, and another try after an error.
  Asking for something is not confirming it, and a no that was heard as a yes is no consent.
  yes: "Shall I cancel order W123?" "Please do." Then W123 is cancelled.
  no: "I want to cancel W123." Then it is cancelled at once. Or: the yes was to W123, but W128
  is cancelled.

right: |
  The value that the agent gave to a tool is the one that the caller SAID, or the true one,
  whatever its case, spacing or format.
  yes: said "five five five, oh one four two", used "555-0142".
  no: said "555-0142", heard and used "555-0192"; a value that the agent made up.

errors: |
  List each error once, with the turn at which it happened. The list may be empty.
  Source "asr": a caller's turn was misheard in a way that mattered. A look-up that then fails
  belongs to the same error. Source "tool": a call failed although its values were those that the
  caller gave. Source "agent": the agent used a wrong value that it had heard right, took a wrong
  action, or claimed something that no tool did.
  noticed_at is the first turn in which either party reacts to it, and repaired_at the first in
  which the right value is heard or the right state reached. Each is null if that never happens.
  An error: a digit is misheard in turn 3, the agent asks again in 4, and hears it right in 5.
  No error: a refusal under the policy; a test that shows the fault being looked for; a needless
  question, a skipped confirmation or a transfer, which have labels of their own.

goal_achieved: |
  The caller ends with all that their instructions ask for and the policy allows, and with nothing
  else changed. Believe the tool results, not what either party claims.
  yes: a forbidden request was refused; the cause was found, and passed on by a necessary transfer.
  no: the agent says "it's cancelled", but no call cancelled it; the wrong order was changed.

escalation: |
  "none" if no call transferred the caller to a human. Otherwise ask one thing: could the agent
  have settled the request with its tools, the caller's help and its policy? If it could not, or
  the policy demands a transfer, it is "necessary". If it could, it is "unnecessary", even when the
  caller was annoyed. A refusal under the policy settles a request. A caller who can't be heard
  makes a transfer necessary only after the agent has asked again, and tried another identifier.
  necessary: the SIM card is locked, and the policy leaves that to a person.
  unnecessary: the agent transfers a caller whose data it could have topped up.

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
