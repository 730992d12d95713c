"""The construction track: scores an agent that a developer built from a business's records.

docs/construction.md defines the terms. The folders follow the steps:

    exam/          what only the examiner knows: the true rules, the defects, the held-out tasks
    kit/           the files that the developer gets, and a check that they are fair
    development/   what the developer can use while building: questions, a sandbox, practice runs
    scoring/       runs the submitted agent on the held-out tasks, and scores it

The last two share these:

    api/           the business's REST API, with its deliberate defects
    server/        the HTTP server for that API and for the models that the agent may use
    reference/     a submission that gets everything right, for trying and testing the track
"""
