"""`bunraku serve`: a live stage behind a socket, a pipe and a web page."""
