"""The `acdream` command and its subcommands."""
