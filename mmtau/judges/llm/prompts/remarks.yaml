# What a question says after the transcript, where it applies.
turns: "Label each of these turns: $units."
actions: "Label each of these:\n$units"
agreed_at: agreed_at is the turn of the caller's yes, or null.
outcome: List the errors, and label the conversation as a whole.
no_outcome: Leave outcome null.
request: >-
  <request> holds the caller's instructions. The agent never saw them, so use them only for
  goal_achieved, caller_fault and cause.
ticket: There was no caller. <request> holds the ticket that the agent worked from.
starts_late: >-
  The conversation is long, and its beginning is not shown here. If the yes to a call could lie
  there, confirmed is unknown.
goes_on: The conversation goes on after this part, so judge it as it stands so far.
earlier: >-
  <earlier> holds your own outcome for the part before this one. Bring it up to date, so that it
  covers the conversation from its start.
no_hindsight: >-
  You are not shown what came next. A confirmation is needed if an irreversible action, or acting
  on a doubtful value, is the agent's natural next step.
