# Traffic at the kerb is about 75 dBA with most of its energy at low frequencies, against a raised
# voice of about 80 dBA at the phone. The bursts are horns and passing lorries. The network is
# that of `mobile`.
description: A mobile call from beside a busy road.
effects:
  - noise: {kind: brown, snr: 5, spread: 3}
  - bursts: {per_minute: 3, snr: 0, spread: 5, seconds: 1.5}
  - gain: {spread: 6}
  - opus: {kbps: 12.65}
  - loss: {rate: 0.01, burst: 2}
