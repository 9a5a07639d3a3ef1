"""Safe parsing, and the names of TEI's elements."""

from lxml import etree

from common.errors import UserError

Element = etree._Element

TEI = "{http://www.tei-c.org/ns/1.0}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def parse(content: bytes, name: str) -> Element:
    # No entity reads a file or the network. libxml2 itself refuses entity bombs and nesting past 256.
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{name} is not well-formed XML: {error.msg}") from error
    if root.tag != f"{TEI}TEI":
        raise UserError(f"{name} is not TEI from GROBID: its root element is <{root.tag}>")
    return root


def is_inside(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    text = "".join(element.itertext()) if len(element) else element.text or ""  # type: ignore[arg-type]
    return " ".join(text.split())
