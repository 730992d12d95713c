# Opus stands in for AMR-WB, the codec of 4G calls, at that codec's usual 12.65 kbit/s. Mobile
# networks plan voice for 1% of packets lost. A handset sits nearer to the mouth than to a
# room's noise, and its level varies with how it is held.
description: A wideband mobile call from indoors.
effects:
  - noise: {kind: pink, snr: 20, spread: 5}
  - gain: {spread: 6}
  - opus: {kbps: 12.65}
  - loss: {rate: 0.01, burst: 2}
