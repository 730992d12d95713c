# τ-Voice's levels and rates: background at 15 ± 3 dB, a burst a minute at −5 to +10 dB, muffling
# in one turn of five, G.711 μ-law, and 2% bursty loss. It plays recordings (talk, TV, street,
# station) where this has synthetic babble and bursts; name your own with `file`. The mean length
# of a loss, 100 ms, is chosen here.
description: The channel settings of the τ-Voice benchmark.
effects:
  - muffle: {cutoff: 1500, probability: 0.2}
  - noise: {kind: babble, snr: 15, spread: 3}
  - bursts: {per_minute: 1, snr: 2.5, spread: 7.5}
  - band: {low: 300, high: 3400}
  - g711: {law: mu}
  - loss: {rate: 0.02, burst: 5}
