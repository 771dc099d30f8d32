"""What git's history says of a series: every record that it has had, and every folder that it has been in."""
