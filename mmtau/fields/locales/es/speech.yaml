# How Spanish is synthesised and recognised. mmtau/audio/languages.py explains each key.
synthesizer: kokoro
voices:
  kokoro: {caller: ef_dora, agent: em_alex}
# Latin American, as most callers in the United States are: "cinco" begins with an s.
kokoro_phonemizers: {e: es-419}
kokoro_phonemes: {tʃ: ʧ, dʒ: ʤ, aɪ: I, aʊ: W, eɪ: A, ɫ: l}
kokoro_answers: {pauses: {sí: 0.25, "no": 0.4}, said_before: Todo está bien.}
# Read as Spanish, John would begin like Juan, and Street would have two syllables.
english_spelling: 'w|ck|hn|[stp]h|oo|ff|ss|tt|^s[cklmnpt]|[^aeiou]y$|^j(ames|ane|ason|ennifer|im|oe|ones)$'
iso_code: es
whisper_size: small
