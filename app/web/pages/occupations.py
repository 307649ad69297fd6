"""The taxonomies and their occupations."""

from flask import Blueprint

pages = Blueprint("occupations", __name__)
