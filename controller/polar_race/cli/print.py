import click

command = click.Command("print")
