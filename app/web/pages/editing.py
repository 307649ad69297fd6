"""An ontology edit, before it is applied."""

from flask import Blueprint

pages = Blueprint("editing", __name__)
