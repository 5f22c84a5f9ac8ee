"""The game in a browser: a small server, and the page in `static`."""
