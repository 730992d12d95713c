# Can the judge be trusted? It labels conversations with and without known, planted faults.
# It needs no key. To score a model beside the rules: --judge rules --judge openai/gpt-5.4
tasks: planted
limit: 240
judge: rules
