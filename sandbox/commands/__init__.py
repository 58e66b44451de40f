"""The subcommands of `kubesandbox`. Each module exposes a Click `command`."""
