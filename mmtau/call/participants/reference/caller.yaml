# What the scripted caller says and listens for in every domain.
# phrasebook.py explains the sections.
says:
  pardon: ["Sorry, could you repeat that?", "Pardon? I didn't catch that."]
  confused:
    - I'm sorry, I don't understand those words.
    - What does that mean? I don't understand.
  overwhelmed:
    - That's too much at once. One thing at a time, please.
    - Oh, slow down, please. One thing at a time.
  worried: ["Oh dear, is that safe?", "Is it safe? What if something goes wrong?"]
  annoyed: [This is ridiculous. I've had enough of this., What a waste of my time. This is ridiculous.]
  agree: ["Yes, please go ahead.", "Yes, please do."]
  right: ["Yes, that's right.", "Yes, that is correct."]
  wrong: ["No, that's wrong.", "No, that's not right."]
  name: ["My name is {name}.", "This is {name}."]
  value_is: The {label} is {value}.

says_simply:
  pardon: Pardon?
  agree: ["Yes.", "Yes, go ahead."]
  right: ["Yes.", "Yes, correct."]
  wrong: ["No.", "No, wrong."]
  name: "{name}."

hears:
  request:
    say_again: [say it again, repeat that]
    give: [please give me]
    spell: [please spell, spell out]
    read_back: [let me check, is that right]
    transfer: [transferring you, a colleague]
    farewell: [thanks for calling, goodbye]
  tone:
    sympathy: [your patience, sorry for the trouble]
    reassurance: [it's safe, quite safe]
