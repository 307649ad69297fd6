"""The roles that a sentence calls for."""

from flask import Blueprint

pages = Blueprint("roles", __name__)
