# The words of one short call, for tests/runner/test_language_calls.py. A model wrote them.
request: Je voudrais un remboursement. Mon code postal est {zip}.
question: Voulez-vous que je vous rembourse 15,50 dollars ?
consent: Oui, s'il vous plaît.
consent_cue: oui # The agent acts only if it hears this.
done: Je vous ai bien remboursé.
