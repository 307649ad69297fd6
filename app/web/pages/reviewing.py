"""The review queue, and a curator's decisions."""

from flask import Blueprint

pages = Blueprint("reviewing", __name__)
