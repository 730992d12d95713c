# What the caller of a duplex call says by itself, and the cues that it listens for.
# A key with a plain line has words in lower case. In the cues, a list has regular expressions.

says:
  # While the agent talks. Not "mm-hmm", whose first two letters the local synthesisers spell out.
  backchannels: ["Uh-huh.", "I see."]
  # To a silent agent, in this order.
  prompts: ["Hello?", "Hello, are you there?", "Are you still there?"]
  # To someone else. None has a yes, a no, a name, a product or a number, which would change what
  # the caller asks for.
  asides:
    - Sweetie, I'm on the phone.
    - Just leave it on the table.
    - Could you shut the door?
    - It's in the kitchen drawer.
    - Get down from there!
    - Let the cat out, would you?
  # In the short call that checks a deployed agent.
  check_call: Hi, what can you help me with?

# The caller may cut in after a question or a step to take, and backchannels only in a statement.
sentences:
  # A full stop after one of these ends no sentence.
  titles: mr ms mrs dr st
  # These are skipped at the start of a clause.
  lead_ins: and so now then but or also okay ok well just please on in at for to
  question_words: what which who whose where when why how
  # Optional. With them, a question word begins a question only if an auxiliary follows, and not
  # after a subject: "When you're ready," begins a statement.
  auxiliaries: am is are was were do does did have has can could shall should will would may
  subjects: i you we it he she they that this there these those the your my any
  # The first word of a step that the caller is to take.
  step_verbs: >-
    check click close connect disconnect look open plug press reboot reset restart select switch tap
    turn unplug

# What an agent says only because the caller hasn't answered yet. Punctuation is removed first.
reprompts:
  lead_ins: [hello, hi, hey, so, well, okay, "(i'm |i am )?sorry", but, please, just checking]
  phrases:
    - (are )?you (still )?(there|with me|on the line)
    - is anyone there
    - can you (still )?hear me
    - (i'm|i am) (still )?(here|listening)
    - take your time
    - (when|whenever) you('re| are) ready
    - go ahead
    - i (didn't|did not|couldn't|can't|cannot) (quite )?(catch|hear|get)
      (that|you|anything|a response|your answer)
    - (can|could) you (please )?(repeat that|say that again)( please)?
  # A sentence that gains or loses one of these is no repeat.
  negations: ['\bnot?\b', "n't"]

# A caller may key a number in if a clause has an invitation and no negation.
keypad:
  invitations:
    - \b(key|dial|number)[ -]?pad\b
    - \btouch[ -]?tone\b
    - \bkey (it |that |them )?in\b
    - \b(say|speak) or (enter|type|key)\b
    - \b(enter|type|key) or (say|speak)\b
  negations: ['\b(not|never|cannot)\b', "n['’]t\\b"]
  ends_with_pound:
    - \b(followed by|then press|then hit|and press|end with) (the )?((pound|hash)\b|#)
  # A sentence with only these words and a number says no more than the keys do.
  words_around_a_number: >-
    sure okay ok yes it it's that that's is my the phone number zip code account pin card order id
