import socket

import pytest

import papertrace
from common.errors import UserError
from papertrace.sources.grobid import Grobid
from papertrace.sources.tracer import EXAMPLE, Tracer


def test_a_pdf_without_a_server_gets_the_command_that_starts_one(pdf):
    with pytest.raises(UserError, match=r"docker run .* grobid/grobid.* --grobid http://localhost:8070"):
        papertrace.trace(pdf)


@pytest.mark.parametrize("path", ["", "/", "/api", "/api/processFulltextDocument"])
def test_the_request_follows_grobids_api(grobid, pdf, path):
    assert papertrace.trace(pdf, grobid=grobid.url + path).references == papertrace.trace(EXAMPLE).references
    ((service, fields),) = grobid.requests
    assert service == "/api/processFulltextDocument"
    assert (fields["input"], fields["consolidateHeader"]) == (pdf.read_bytes(), b"0")


def test_tei_is_never_sent(grobid):
    assert papertrace.trace(EXAMPLE, grobid=grobid.url).references and not grobid.requests


def test_a_busy_server_is_asked_again(grobid, pdf):
    grobid.statuses += [503, 503]
    assert Grobid(grobid.url, busy_wait=0).convert(pdf.read_bytes(), "p") == EXAMPLE.read_bytes()
    assert len(grobid.requests) == 3


@pytest.mark.parametrize(
    ("statuses", "message"),
    [
        ([503] * 3, "still busy after 3 tries at p.pdf"),
        ([204], "found no text in p.pdf"),
        ([500], r"answered 500 to p.pdf: \[BAD_INPUT_DATA\]"),
    ],
)
def test_other_replies_are_explained(grobid, pdf, statuses, message):
    grobid.statuses += statuses
    with pytest.raises(UserError, match=message):
        Grobid(grobid.url, busy_wait=0, tries=3).convert(pdf.read_bytes(), "p.pdf")
    assert len(grobid.requests) == len(statuses)


def test_a_scan_is_known_by_grobids_error_code(monkeypatch):
    monkeypatch.setattr(Grobid, "_post", lambda *_: (500, b"[NO_BLOCKS] empty content"))
    with pytest.raises(UserError, match="needs OCR"):
        Grobid("http://localhost:8070").convert(b"%PDF-", "p.pdf")


def test_a_server_that_is_down_or_silent():
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        server = Grobid(f"http://127.0.0.1:{own.getsockname()[1]}", timeout=0.1)
        with pytest.raises(UserError, match="cannot reach GROBID"):
            server.convert(b"%PDF-", "p.pdf")
        own.listen()
        with pytest.raises(UserError, match=r"did not finish p\.pdf"):
            server.convert(b"%PDF-", "p.pdf")


@pytest.mark.parametrize("name", ["acl", "bmc"])
def test_real_pdfs_with_the_tei_that_grobid_made_of_them(grobid, real_data, name):
    pdf, tei = real_data / "tei" / f"{name}.pdf", real_data / "tei" / f"{name}.tei.xml"
    grobid.tei[pdf.read_bytes()] = tei.read_bytes()
    assert Tracer(grobid=grobid.url).trace(pdf).references == papertrace.trace(tei).references != []
