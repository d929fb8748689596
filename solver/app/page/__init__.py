"""The editor that `chainproof serve` shows: a local server, and the page in `static`."""
