"""When a corpus is taken to have one way of writing something."""

NEARLY_ALWAYS = 5  # usual forms for each unusual one; with fewer, the corpus has two conventions
