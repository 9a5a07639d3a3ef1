"""Having a GROBID server turn a PDF into TEI."""

import time
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

from common.errors import UserError

START_COMMAND = "docker run --rm --init -p 127.0.0.1:8070:8070 grobid/grobid:0.9.0-crf"
SERVICE = "/api/processFulltextDocument"
# Consolidation would have the server look the paper up at CrossRef. Raw citations name the entries that
# GROBID cannot take apart.
OPTIONS = {"consolidateHeader": "0", "consolidateCitations": "0", "includeRawCitations": "1"}


@dataclass(frozen=True)
class Grobid:
    url: str
    busy_wait: float = 5  # seconds; GROBID's documentation suggests 5 to 10 for this service
    tries: int = 12
    timeout: float = 180

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise UserError(f"--grobid takes an address such as http://localhost:8070, not {self.url!r}")

    def convert(self, pdf: bytes, name: str) -> bytes:
        for attempt in range(self.tries):
            time.sleep(self.busy_wait if attempt else 0)
            status, content = self._post(pdf, name)
            if status == HTTPStatus.OK:
                return content
            if status == HTTPStatus.NO_CONTENT or b"[NO_BLOCKS]" in content:  # a scan gets this, in a 500
                raise UserError(f"GROBID found no text in {name}; a scanned PDF needs OCR first")
            if status != HTTPStatus.SERVICE_UNAVAILABLE:
                message = content[:200].decode(errors="replace").strip()
                raise UserError(f"GROBID answered {status} to {name}" + f": {message}" * bool(message))
        raise UserError(f"GROBID was still busy after {self.tries} tries at {name}; try again later")

    def _post(self, pdf: bytes, name: str) -> tuple[int, bytes]:
        import httpx2

        try:
            reply = httpx2.post(
                self.url.rstrip("/").removesuffix(SERVICE).removesuffix("/api") + SERVICE,
                data=OPTIONS,
                files={"input": ("paper.pdf", pdf, "application/pdf")},
                headers={"Accept": "application/xml"},
                timeout=httpx2.Timeout(self.timeout, connect=10),
                trust_env=False,  # the paper goes to the named server, and through no proxy
            )
        except httpx2.ReadTimeout:
            raise UserError(f"GROBID did not finish {name} in {self.timeout:g} seconds") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise UserError(
                f"cannot reach GROBID at {self.url} for {name} ({error}); to start one: {START_COMMAND}"
            ) from error
        return reply.status_code, reply.content
