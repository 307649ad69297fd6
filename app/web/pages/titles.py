"""Job titles, and why two are related."""

from flask import Blueprint

pages = Blueprint("titles", __name__)
