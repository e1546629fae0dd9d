"""Search over the documents in `knowledge/` and the notes in `workspace/`."""
