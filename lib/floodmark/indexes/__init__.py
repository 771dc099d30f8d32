"""A series' index: the table or list of its records that people read. It is derived, and claims no number."""
