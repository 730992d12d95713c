# A busy café is about 70 dBA of other people's talk, in a hard room that rings for about 0.8 s.
# A raised voice reaches a phone held a hand's length away at about 80 dBA, which gives the 10 dB.
# The bursts are crockery and chairs.
description: A call to a landline from a busy café.
effects:
  - reverb: {rt60: 0.8, direct: 15}
  - noise: {kind: babble, snr: 10, spread: 3}
  - bursts: {per_minute: 4, snr: 5, spread: 5, seconds: 0.3}
  - band: {low: 300, high: 3400}
  - g711: {law: mu}
