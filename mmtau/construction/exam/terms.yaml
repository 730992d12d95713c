# What a kit offers and demands, unless `--terms` names a file with other values.
menu:
  gpt-5.4: {model: openai/gpt-5.4, price: {input: 2.5, output: 15}}
  gpt-5.4-mini: {model: openai/gpt-5.4-mini, price: {input: 0.75, output: 4.5}}
  gpt-5.4-nano: {model: openai/gpt-5.4-nano, price: {input: 0.2, output: 1.25}}
budget: 0.05
questions: 20
practice_runs: 5
allowance: 5
tasks: 60
samples: 8
