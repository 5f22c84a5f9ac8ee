"""The game: line mode, the full screen and the browser page are three views of a `Table`."""
