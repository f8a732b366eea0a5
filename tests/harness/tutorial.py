"""The steps of docs/tutorial.md, as the page writes them."""

from harness import manual

_BLOCKS = manual.blocks("docs/tutorial.md")
SERVE, MAKE_SAMPLES, CREATE, ADD_COLUMN, DROP_COLUMN, QUERY, ROLL_BACK, _CURL = _BLOCKS
SET_API, ORDER, ASK = _CURL.splitlines()
