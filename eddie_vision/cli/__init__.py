"""The eddie command. A module here that defines `register` adds a subcommand."""
