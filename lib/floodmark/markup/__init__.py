"""What a document says, and where: its title, fields, status, links and tables, in every format that is read."""
