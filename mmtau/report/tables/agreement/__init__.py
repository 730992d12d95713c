"""Tables of how well judges agree with each other, with people, and with known answers.

A "rater" is any source of labels: a judge, a person, or the known truth of a planted run. A planted
run consists of conversations with deliberate faults, written to test judges. "The record" means
facts that the stored conversation proves without a judge, such as whether the task passed.
"""
