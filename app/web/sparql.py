"""The read-only endpoint, by the SPARQL 1.1 Protocol, with its service description and VoID."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pyoxigraph import NamedNode, RdfFormat, parse, serialize
from werkzeug.datastructures import MIMEAccept

from ...store.query_worker import Request
from ...store.terms import PREFIXES
from .site import desk_if_loaded, site

RESULTS = {
    "application/sparql-results+json": "application/sparql-results+json",
    "application/sparql-results+xml": "application/sparql-results+xml",
    "text/csv": "text/csv",
    "text/tab-separated-values": "text/tab-separated-values",
    "application/json": "application/sparql-results+json",
    "application/xml": "application/sparql-results+xml",
}
GRAPHS = [
    "text/turtle",
    "application/n-triples",
    "application/ld+json",
    "application/rdf+xml",
    "application/n-quads",
    "application/trig",
]
FORM, DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
pages = Blueprint("sparql", __name__)


def _accepted(offers: list[str]) -> str | None:
    """A charset in the Accept header does not bear on the choice, as everything is UTF-8."""
    accepted = MIMEAccept([(value.partition(";")[0].strip(), quality) for value, quality in request.accept_mimetypes])
    return accepted.best_match(offers) if accepted else offers[0]


@pages.route("/sparql", methods=["GET", "POST"])
def endpoint() -> ResponseReturnValue:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, "This endpoint is read-only: updates are not allowed.")
    if request.method == "POST" and request.mimetype not in (FORM, DIRECT):
        abort(415, f"Send the query as {DIRECT}, or in a form as {FORM}.")
    queries = request.values.getlist("query")
    if request.method == "POST" and request.mimetype == DIRECT:
        try:
            queries.append(request.get_data().decode("utf-8-sig"))
        except UnicodeDecodeError:
            abort(400, "Send the query in UTF-8.")
    if not queries and request.method != "POST":
        browser = request.accept_mimetypes.best_match([*GRAPHS, "text/html"]) == "text/html"
        return redirect(url_for("answers.editor"), 303) if browser else description()
    if len(queries) != 1:
        abort(400, "Send exactly one query.")
    dataset = (tuple(request.values.getlist(name)) for name in ("default-graph-uri", "named-graph-uri"))
    results = RESULTS.get(_accepted(list(RESULTS)) or "")
    media_type, body = site().queries.run(
        Request(site().workspace.folder, queries[0], results, _accepted(GRAPHS), *dataset)
    )
    if media_type is None:
        abort(406, f"SELECT and ASK give {', '.join(RESULTS)}; CONSTRUCT and DESCRIBE give {', '.join(GRAPHS)}.")
    return Response(body, mimetype=media_type)


@pages.get("/.well-known/void")
def description() -> Response:
    media_type = _accepted(GRAPHS) or abort(406, f"The description comes as {', '.join(GRAPHS)}.")
    loaded = desk_if_loaded()
    graphs = [(NamedNode(graph), int(triples)) for graph, triples in (loaded.facts("graphs") if loaded else [])]
    base = (site().exposure.public_url or request.host_url).rstrip("/") + "/"
    triples = parse(render_template("service.ttl", graphs=graphs), RdfFormat.TURTLE, base_iri=base)
    return Response(
        serialize(triples, format=RdfFormat.from_media_type(media_type), prefixes=PREFIXES), mimetype=media_type
    )
