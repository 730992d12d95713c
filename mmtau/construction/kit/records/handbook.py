"""Writes and reads the staff handbook, a PDF of policy rules in the developer's kit."""

import io
from itertools import groupby
from xml.sax.saxutils import escape

from pypdf import PdfReader
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

from mmtau.construction.exam.definition import Record
from mmtau.construction.kit.records.phrases import long_date, phrase


def write(record: Record, business: str) -> bytes:
    """Returns a PDF with a chapter for each section of the policy."""
    title = f"{business} support handbook"
    parts = [
        ("Title", title),
        ("Italic", f"Revised on {long_date(record)}. For internal use."),
        ("BodyText", phrase("handbook_welcome", record.path, business=business)),
    ]
    chapters = groupby(record.statements, lambda statement: statement.heading)
    for chapter, (heading, statements) in enumerate(chapters, start=1):
        parts.append(("Heading2", f"{chapter}. {heading}"))
        parts += [
            ("BodyText", f"{chapter}.{number} {' '.join(statement.passages)}")
            for number, statement in enumerate(statements, start=1)
        ]
    parts += [("Heading2", "Working here"), ("BodyText", phrase("handbook_closing", record.path))]

    styles, file = getSampleStyleSheet(), io.BytesIO()
    story: list[Flowable] = [Paragraph(escape(text), styles[style]) for style, text in parts]
    # `invariant` leaves out the timestamp and random id, so the same input gives the same bytes.
    SimpleDocTemplate(file, title=title, author=business, invariant=1).build(story)
    return file.getvalue()


def read(content: bytes) -> str:
    """Returns the text of the PDF."""
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
