# The band and the codec are the public telephone network's (300 to 3400 Hz, G.711 μ-law).
# Speech at about 65 dBA in a living room or an office at about 45 dBA gives the 20 dB.
description: A landline call from a quiet room.
effects:
  - noise: {kind: pink, snr: 20}
  - band: {low: 300, high: 3400}
  - g711: {law: mu}
