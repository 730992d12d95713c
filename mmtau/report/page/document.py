"""Writes a run's report.html: one file that needs no server and no network."""

import base64
import hashlib
from functools import cache
from pathlib import Path

import jinja2

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report import numbers, repeat_command
from mmtau.report.files import write_file
from mmtau.report.naming import name_conditions
from mmtau.report.overview import cautions, facts, scope, statistics
from mmtau.report.overview.commands import split_commands
from mmtau.report.overview.first_screen import first_screen
from mmtau.report.page.archive import pack
from mmtau.report.page.downloads import downloads
from mmtau.report.page.extra_section import read_extra_section
from mmtau.report.page.sections import sections
from mmtau.report.table import address
from mmtau.report.tables import scores
from mmtau.store import Store

FILE_NAME = "report.html"

_ASSETS = Path(__file__).with_name("assets")
_STYLES = (
    "theme",
    "page",
    "summary",
    "tables",
    "browser",
    "transcript",
    "timeline",
    "labelling",
    "narrow",
)
_SCRIPTS = (
    "elements",
    "archive",
    "address",
    "filters",
    "sorting",
    "list",
    "audio",
    "causes",
    "grade",
    "remarks",
    "timeline",
    "transcript",
    "answers",
    "labelling",
    "reader",
    "main",
)
"""The scripts are joined in this order into one module, so they share their top-level names."""


def write_report(store: Store, analysis: Analysis, agreement: Agreement | None = None) -> Path:
    """Writes report.html into the run's folder, and returns its path.

    `agreement` is the agreement between the run's judges. It is computed here if it isn't given.
    """
    agreement = agreement or assess_agreement(store)
    style = "\n".join(_read_asset(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_read_asset(f"scripts/{name}.js") for name in _SCRIPTS)
    page = _template().stream(
        analysis=analysis,
        screen=first_screen(analysis, store.folder, agreement),
        name=store.folder.resolve().name,
        naming=name_conditions(analysis),
        sections=sections(analysis, agreement, read_extra_section(store.folder)),
        archive=pack(store, analysis),
        style=style,
        script=script,
        security_policy=_security_policy(script, style),
    )
    return write_file(store.folder / FILE_NAME, page)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "address": address,
        "downloads": downloads,
        "cautions": cautions,
        "facts": facts,
        "statistics": statistics,
        "numbers": numbers,
        "repeat_command": repeat_command,
        "scope": scope,
        "split_commands": split_commands,
        "success_table": scores.success,
    }
    return environment.get_template("page.html")


def _read_asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _security_policy(script: str, style: str) -> str:
    """A Content Security Policy that allows only this script and style, and local audio."""
    return (
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; "
        "media-src 'self' file:; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _hash_source(source: str) -> str:
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
