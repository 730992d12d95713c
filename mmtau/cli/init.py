"""`mmtau init`: writes a small working project."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

_NEXT_STEPS = """
Start the agent, and leave it running:
  cd {folder}
  python3 agent/server.py

Then test it from a second terminal. No key is needed:
  cd {folder}
  mmtau run config.yaml --out baseline
  mmtau run config.yaml --modality text,voice --out runs/voice

mmtau's docs/tutorial.md goes on from here to a gate for CI, and to your own agent."""


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The project's folder, which is made if need be.")
    ],
) -> None:
    """Write a small working project to adapt to your own agent.

    It has scenarios, criteria, an agent to replace and a CI job. No file is overwritten.
    """
    from mmtau.inputs.starter_project import FILES, write_project

    write_project(folder)
    print(f"Wrote a project in {folder}:")
    width = max(len(name) for name in FILES)
    for name, purpose in FILES.items():
        print(f"  {name:{width}}  {purpose}")
    print(_NEXT_STEPS.format(folder=shlex.quote(str(folder))))
