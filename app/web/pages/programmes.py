"""Programmes and cohorts against the market."""

from flask import Blueprint

pages = Blueprint("programmes", __name__)
