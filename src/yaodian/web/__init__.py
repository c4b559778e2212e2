"""The web app and the JSON API."""

from yaodian.web.app import create_app
from yaodian.web.server import serve

__all__ = ["create_app", "serve"]
