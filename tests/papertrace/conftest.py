import re
import threading
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import pytest

from papertrace.sources.tracer import EXAMPLE, Tracer


@pytest.fixture(scope="session")
def tracer():
    return Tracer()


@pytest.fixture(scope="session")
def markup():
    """Text that means something to a spreadsheet, a browser, TeX and a terminal."""
    return '=1+1 <img src=x onerror="window.ran=1"></main> } \\input{x} $a^$ & 5% \x9b2J\u202e'


@pytest.fixture
def write_paper(tmp_path):
    """Write a paper under `tmp_path`. "[2]" in its text cites the second of the `cited` titles."""

    def write(name, title, text, cited, year=2020):
        def callout(match):
            return f'<ref type="bibr" target="#b{int(match[1]) - 1}">{match[0]}</ref>'

        body = re.sub(r"\[(\d+)\]", callout, escape(text))
        entries = "".join(
            f'<biblStruct xml:id="b{i}"><analytic><title>{escape(work)}</title></analytic></biblStruct>'
            for i, work in enumerate(cited)
        )
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>'
            f"<titleStmt><title>{escape(title)}</title></titleStmt>"
            f'<sourceDesc><biblStruct><date when="{year}"/></biblStruct></sourceDesc></fileDesc></teiHeader>'
            f"<text><body><div><head>Introduction</head><p>{body}</p></div></body>"
            f"<back><listBibl>{entries}</listBibl></back></text></TEI>",
            "utf-8",
        )
        return path

    return write


@pytest.fixture
def marked_up(write_paper, markup):
    return write_paper("marked.xml", markup, f"We build on {markup} [1].", [markup, "A plain title"])


class Replay(BaseHTTPRequestHandler):
    """GROBID's full-text service: first the queued statuses, then the TEI on record for the PDF."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        self.server.requests.append((self.path, fields))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        content = {200: self.server.tei[fields["input"]], 500: b"[BAD_INPUT_DATA]"}.get(status, b"")
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def pdf(tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7 the example")
    return tmp_path / "paper.pdf"


@pytest.fixture
def grobid(pdf):
    """A stand-in for GROBID on loopback, which turns `pdf` into the example paper."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Replay) as server:
        server.tei, server.statuses, server.requests = {pdf.read_bytes(): EXAMPLE.read_bytes()}, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
