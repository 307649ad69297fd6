"""The steps that compute derived graphs from the loaded ones."""
