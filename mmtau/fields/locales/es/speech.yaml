# How Spanish is synthesised and recognised. mmtau/audio/languages.py explains each key.
synthesizer: kokoro
voices:
  kokoro: {caller: ef_dora, agent: em_alex}
# Latin American, as most callers in the United States are: "cinco" begins with an s.
kokoro_phonemizers: {e: es-419}
kokoro_phonemes: {tʃ: ʧ, dʒ: ʤ, aɪ: I, aʊ: W, eɪ: A, ɫ: l}
iso_code: es
whisper_size: base
