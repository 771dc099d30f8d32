"""Records on disk and in git: naming schemes, reading, splicing and the store."""
