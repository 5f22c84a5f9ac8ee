"""The command line: it checks options against each other, and hands the work to the other rooms.

`main` finds the subcommands in `commands`, and turns failures into messages. `options`,
`format_options` and `run_options` hold what commands share. Only Click is imported at the top, so
that help is instant.
"""

INTERRUPTED = 130  # the exit status after Ctrl-C
