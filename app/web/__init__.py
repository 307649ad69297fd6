"""The web app and the SPARQL endpoint."""
