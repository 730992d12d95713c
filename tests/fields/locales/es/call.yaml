# The words of one short call, for tests/runner/test_language_calls.py. A model wrote them.
request: Quiero un reembolso. Mi código postal es {zip}.
question: ¿Le devuelvo 15,50 dólares?
consent: Sí, por favor.
consent_cue: si # The agent acts only if it hears this, with or without accents.
done: Ya lo he devuelto.
