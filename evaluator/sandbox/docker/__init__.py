"""The back end `docker`. It needs nothing of the host but an engine that can mount the temporary folder."""
