from floodmark.cli import command

command()
