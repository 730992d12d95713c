# What the reference agent says and listens for in every domain.
# phrasebook.py explains the sections.
says:
  say_again:
    - Sorry, I didn't catch that. Could you say it again?
    - Sorry, the line is bad. Could you repeat that?
  if_pardon: Of course.
  if_confused: Let me put it another way.
  if_worried: Don't worry, it's safe.
  if_annoyed: I'm sorry for the trouble.
  sympathy: Thanks for your patience.
  not_found: I can't find that.
  another_way: Let's try another way.
  ask_to_give: Please give me the {labels}.
  ask_to_spell: Could you please spell out the {labels}?
  read_back: Let me check.
  value_is: The {label} is {value}.
  is_that_right: Is that right?
  cannot_hear: I'm sorry, I can't hear you well enough.
  cannot_identify: I'm sorry, I can't find your account.
  cannot_do: I'm sorry, I can't solve this myself.
  transfer: I'm transferring you to a colleague.
  farewell: Thanks for calling. Goodbye.

says_simply: {}

hears:
  objection:
    pardon: [pardon, didn't catch, repeat that, come again]
    confused: [don't understand, what does that mean, those words]
    worried: [is that safe, is it safe, will I lose, something goes wrong]
    annoyed: [ridiculous, had enough, waste of my time]
  yes_or_no:
    yes: [yes, yeah, yep, sure, go ahead, please do, that's right, correct]
    no: [no, nope, don't, not right, not correct, wrong, wait, hold on, actually]
  correction:
    wrong: [that's wrong, that's not right, no wrong]
