# Synthetic accents aren't real ones: see docs/speakers.md, which also gives the source of each figure.
description: Ten of Kokoro's voices for other languages, speaking English.

# All keep their voice's own pace, pitch and level, and have the same habits.
# So the groups differ in their voices alone.
defaults:
  tts: kokoro
  habits: {fillers: 2.56, repeats: 1.47, restarts: 1.94, corrections: 1.94, pauses: 0.25}

speakers:
  - {name: hindi-woman, group: Asian-language voices, voice: hf_alpha}
  - {name: hindi-man, group: Asian-language voices, voice: hm_omega}
  - {name: japanese-woman, group: Asian-language voices, voice: jf_alpha}
  - {name: mandarin-woman, group: Asian-language voices, voice: zf_xiaoxiao}
  - {name: mandarin-man, group: Asian-language voices, voice: zm_yunxi}
  - {name: spanish-woman, group: Romance-language voices, voice: ef_dora}
  - {name: spanish-man, group: Romance-language voices, voice: em_alex}
  - {name: french-woman, group: Romance-language voices, voice: ff_siwis}
  - {name: italian-woman, group: Romance-language voices, voice: if_sara}
  - {name: portuguese-man, group: Romance-language voices, voice: pm_alex}
