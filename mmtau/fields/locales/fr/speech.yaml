# How French is synthesised and recognised. mmtau/audio/languages.py explains each key.
synthesizer: kokoro
voices:
  # Kokoro has one French voice, so both parties speak with it.
  kokoro: {caller: ff_siwis, agent: ff_siwis}
kokoro_phonemizers: {f: fr}
# espeak-ng says some English names with English sounds, and spells the y of "allez-y".
kokoro_phonemes: {tʃ: ʧ, dʒ: ʤ, aɪ: I, aʊ: W, eɪ: A, ziɡʁˈɛk: zi}
kokoro_answers: {pauses: {oui: 0.25, non: 0.4}, said_before: Tout va bien.}
iso_code: fr
whisper_size: small
