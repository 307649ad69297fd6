"""The parts of a broad skill."""

from flask import Blueprint

pages = Blueprint("decomposing", __name__)
