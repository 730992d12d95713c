"""The kinds of metric. A kind knows how to get a value, an interval and a paired test.

| Kind | For | Example |
|---|---|---|
| `Share` | How often something is true | Turn Efficiency |
| `Mean` | One count over another | Agent Turns |
| `Measurement` | A mean of seconds or dollars | Reply Time |
| `Percentile` | A percentile of seconds or dollars | Slow Reply Time |
| `PassK` | Success in k trials | pass^1 |
| `SuccessAgainstText`, `ExcessOverText` | Voice compared with text | Turn Overhead |
| `WeightedScore` | A score made of other metrics | mm-tap |
"""
