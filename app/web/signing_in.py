"""Signing in: a form and a session for people, HTTP Basic for programs."""

import hmac
import secrets
from threading import Lock
from typing import NoReturn

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from ...workspace.accounts import Account
from .addresses import own_page
from .rates import Rate
from .site import site

FAILURES_ALLOWED = 10
FAILURES_ALLOWED_PER_ADDRESS = 200
FAILURES_FORGOTTEN_SECONDS = 300
pages = Blueprint("signing_in", __name__)


class Gate:
    """Remembers open sessions and checked passwords, and slows guessing. One check at a time caps the hash's memory."""

    def __init__(self) -> None:
        self.sessions: dict[str, Account] = {}
        self._checked: dict[bytes, Account] = {}
        self._of_name = Rate(FAILURES_ALLOWED, FAILURES_FORGOTTEN_SECONDS)
        self._of_address = Rate(FAILURES_ALLOWED_PER_ADDRESS, FAILURES_FORGOTTEN_SECONDS)
        self._key, self._checking = secrets.token_bytes(32), Lock()

    def admit(self, name: str, password: str) -> Account | None:
        name = name.strip().casefold()[:200]
        key = hmac.digest(self._key, repr((name, password)).encode(), "sha256")
        address = request.remote_addr
        _refuse_if(self._of_name.is_spent((address, name)))
        if account := still_valid(self._checked.get(key)):
            return account
        with self._checking:
            # A remembered password still gets in from a spent address, so wrong ones must go on counting.
            if self._of_address.is_spent(address) and any(known.name == name for known in self._checked.values()):
                self._of_name.note((address, name))
            _refuse_if(self._of_name.is_spent((address, name)) or self._of_address.is_spent(address))
            if account := site().accounts.verify(name, password):
                self._checked[key] = account
            else:
                self._of_name.note((address, name))
                self._of_address.note(address)
        return account


def _refuse_if(is_guessing: bool) -> None:
    if is_guessing:
        abort(429, "Too many wrong passwords. Try again in five minutes.")


def _gate() -> Gate:
    return current_app.extensions.setdefault("gate", Gate())


def still_valid(account: Account | None) -> Account | None:
    """Not once it is removed, or its password or role is changed."""
    return account if account and site().accounts.all().get(account.name) == account else None


def signed_in_account() -> Account | None:
    given = request.authorization
    if given and given.type == "basic":
        return _gate().admit(given.username or "", given.password or "")
    return still_valid(_gate().sessions.get(session.get("id", "")))


def demand_login() -> NoReturn:
    raise Unauthorized(
        "Sign in with your name and password.", www_authenticate=WWWAuthenticate("basic", {"realm": "competrace"})
    )


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("sign_in.html")
    account = _gate().admit(request.form.get("name", ""), request.form.get("password", ""))
    if account is None:
        return render_template("sign_in.html", refused=True), 401
    session.clear()
    session["id"] = secrets.token_urlsafe(24)
    _gate().sessions[session["id"]] = account
    return redirect(own_page(request.args.get("next", ""), "home.index"), 303)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    _gate().sessions.pop(session.get("id", ""), None)
    session.clear()
    return redirect(url_for("signing_in.sign_in"), 303)
