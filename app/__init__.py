"""The interfaces: parse a request, call the workspace, show the answer."""
