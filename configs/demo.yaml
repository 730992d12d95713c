# What `mmtau run` does with no arguments: a loss by voice, its cause, and a fix.
# Both agents follow rules. The first has a weakness on purpose: it never reads a value back or
# asks for a spelling. The second is the same agent with that fixed.
agent: [reference-no-readback, reference]
domain: retail
tasks: hard
limit: 12
modality: [text, voice]
channel: phone
