# A speakerphone at arm's length in a living room (0.5 s, with the echo nearly as loud as the
# voice), overdriven, on a congested network. Calls over the internet are planned for 1% loss and
# count as poor from about 5%. 8 kbit/s is the rate of G.729, the usual codec of thin links.
description: A speakerphone on a congested internet line.
effects:
  - reverb: {rt60: 0.5, direct: 5}
  - noise: {kind: pink, snr: 15}
  - clip: {headroom: 6}
  - band: {low: 300, high: 3400}
  - opus: {kbps: 8}
  - loss: {rate: 0.05, burst: 3}
