"""One module per source: a file in, records with their triples and a report out."""
