"""What the domains' hard databases are made of: names, addresses and ids that are easily misheard.

A *look-alike* is a wrong record that a plausible mishearing finds. A hard database has the same
records as the built-in database of its seed, under other names and ids. The records come in pairs
that are each other's look-alikes, so any customer can be a task's caller.

The order of the random draws decides every seed's hard tasks, so changing it changes the benchmark.
"""
