import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.llm.conftest import waits  # noqa: F401

DAY = timedelta(days=1)


@pytest.fixture
def start(monkeypatch):
    """Starts a provider's server for the length of the test."""
    with ExitStack() as servers:

        def started(provider, *arguments, **options):
            server = servers.enter_context(provider(*arguments, **options))
            # litellm asks this address about an Ollama model, whatever the request's api_base.
            monkeypatch.setenv("OLLAMA_API_BASE", server.url)
            return server

        yield started


@pytest.fixture
def self_signed(tmp_path):
    """A server's TLS context for 127.0.0.1, whose certificate is in `tmp_path`/server.pem."""
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - DAY, now + DAY)
        .add_extension(address, critical=False)
        .sign(key, hashes.SHA256())
    )
    file = tmp_path / "server.pem"
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    file.write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context
