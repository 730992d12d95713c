"""The construction track: scores an agent that a developer built from a business's records.

An examiner gives a developer a "kit": the business's documents (its "records") and its API. The
developer builds an agent from the kit, and mmtau scores that agent on tasks that the developer
hasn't seen. docs/construction.md has an example. The folders follow these steps:

    exam/          what only the examiner knows: the true rules, the defects, the held-out tasks
    kit/           the files that the developer gets, and a check that they are fair
    development/   what the developer can use while building: questions, a sandbox, practice runs
    scoring/       runs the submitted agent on the held-out tasks, and scores it

Both development/ and scoring/ use these folders:

    api/           the business's REST API, with its deliberate defects
    server/        the HTTP server for that API and for the models that the agent may use
    reference/     a submission that gets everything right, for trying and testing the track
"""
