"""The `acdream` command, its subcommands and their terminal output."""
