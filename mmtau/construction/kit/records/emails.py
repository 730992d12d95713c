"""Writes and reads an email in which support operations explain a policy rule to a team lead."""

import datetime as dt
import textwrap
from email import message_from_bytes, policy
from email.message import EmailMessage

from mmtau.construction.exam.definition import Record
from mmtau.construction.kit.records.phrases import long_date, phrase


def write(record: Record, business: str) -> bytes:
    """Returns an .eml file in which the answer states the rule, and quotes the question."""
    [statement] = record.statements
    host = f"{business.lower().replace(' ', '-')}.example"
    lead = f"Team lead <team-lead@{host}>"
    message = EmailMessage()
    message["From"] = f"Support operations <operations@{host}>"
    message["To"] = lead
    message["Date"] = dt.datetime.combine(record.date, dt.time(14, 20), dt.UTC)
    message["Subject"] = f"Re: Question about {statement.heading}"
    answer = [
        phrase("email_answer", record.path),
        *statement.passages,
        phrase("email_closing", record.path),
    ]
    question = phrase("email_question", record.path, topic=statement.heading)
    paragraphs = [
        *(textwrap.fill(text, break_on_hyphens=False) for text in answer),
        f"On {long_date(record)}, {lead} wrote:",
        textwrap.indent(textwrap.fill(question), "> "),
    ]
    message.set_content("\n\n".join(paragraphs), cte="8bit")
    return message.as_bytes()


def read(content: bytes) -> str:
    """Returns the email's subject and body."""
    message = message_from_bytes(content, policy=policy.default)
    return f"{message['Subject']}\n\n{message.get_content()}"
