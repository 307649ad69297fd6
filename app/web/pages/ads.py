"""A pasted job ad."""

from flask import Blueprint

pages = Blueprint("ads", __name__)
