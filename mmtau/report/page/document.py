"""Writes a run's report.html: one file that needs no server and no network."""

import base64
import hashlib
from pathlib import Path

import jinja2

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report import numbers, overview
from mmtau.report import repeat_command as repeating
from mmtau.report.files import write_file
from mmtau.report.naming import naming_of
from mmtau.report.page.archive import pack
from mmtau.report.page.extra_section import read_extra_section
from mmtau.report.page.sections import sections
from mmtau.report.table import address
from mmtau.store import Store

FILE_NAME = "report.html"

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("theme", "page", "summary", "tables", "browser", "transcript", "labelling")
_SCRIPTS = (
    *("elements", "archive", "route", "filters", "list", "player", "grade", "remarks"),
    *("transcript", "sheet", "labelling", "reader", "main"),
)
"""They share one scope, in this order."""


def write_report(store: Store, analysis: Analysis, agreement: Agreement | None = None) -> Path:
    """The judges' `agreement` is measured here, unless it is given."""
    style = "\n".join(_source(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_source(f"scripts/{name}.js") for name in _SCRIPTS)
    page = _template().stream(
        analysis=analysis,
        name=store.folder.resolve().name,
        naming=naming_of(analysis),
        sections=sections(
            analysis, agreement or assess_agreement(store), read_extra_section(store.folder)
        ),
        archive=pack(store, analysis),
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
            "media-src 'self' file:; img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )
    return write_file(store.folder / FILE_NAME, page)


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
        "numbers": numbers,
        "overview": overview,
        "repeating": repeating,
    }
    return environment.get_template("page.html")


def _source(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
