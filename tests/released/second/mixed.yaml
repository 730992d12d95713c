# docs/speakers.md gives the source of each figure.
description: Twelve US callers with ordinary differences in pace, pitch, level and habits.

defaults:
  tts: piper
  habits: {fillers: 2.56, repeats: 1.47, restarts: 1.94, corrections: 1.94, pauses: 0.25}

# Each group has two slow, two average and two fast speakers: 200, 236 and 271 words a minute.
# A pace is that rate divided by the voice's own, which is 214 for ljspeech, 234 for kristin,
# 219 for john, 170 for bryce and 267 for norman (benchmarks/speaking_rate.py).
# Each group also has every pitch, level and way of spelling twice.
speakers:
  - name: ljspeech-slow
    group: US women
    voice: en_US-ljspeech-medium
    pace: 0.93
    pitch: 0
    level: 4
    habits: {zero: oh}
  - name: ljspeech-average
    group: US women
    voice: en_US-ljspeech-medium
    pace: 1.10
    pitch: -2
    level: -4
    habits: {spelling: words, grouping: pairs}
  - name: ljspeech-fast
    group: US women
    voice: en_US-ljspeech-medium
    pace: 1.27
    pitch: 2
    level: 0
    habits: {spelling: alphabet, doubles: true}
  - name: kristin-slow
    group: US women
    voice: en_US-kristin-medium
    pace: 0.85
    pitch: 2
    level: -4
    habits: {spelling: alphabet, zero: oh}
  - name: kristin-average
    group: US women
    voice: en_US-kristin-medium
    pace: 1.01
    pitch: 0
    level: 0
    habits: {grouping: pairs, zero: oh}
  - name: kristin-fast
    group: US women
    voice: en_US-kristin-medium
    pace: 1.16
    pitch: -2
    level: 4
    habits: {spelling: words}
  - name: john-slow
    group: US men
    voice: en_US-john-medium
    pace: 0.91
    pitch: 0
    level: 4
    habits: {zero: oh}
  - name: john-fast
    group: US men
    voice: en_US-john-medium
    pace: 1.24
    pitch: 2
    level: 0
    habits: {spelling: alphabet, doubles: true}
  - name: bryce-slow
    group: US men
    voice: en_US-bryce-medium
    pace: 1.18
    pitch: 2
    level: -4
    habits: {spelling: alphabet, zero: oh}
  - name: bryce-average
    group: US men
    voice: en_US-bryce-medium
    pace: 1.39
    pitch: 0
    level: 0
    habits: {grouping: pairs, zero: oh}
  - name: norman-average
    group: US men
    voice: en_US-norman-medium
    pace: 0.88
    pitch: -2
    level: -4
    habits: {spelling: words, grouping: pairs}
  - name: norman-fast
    group: US men
    voice: en_US-norman-medium
    pace: 1.01
    pitch: -2
    level: 4
    habits: {spelling: words}
