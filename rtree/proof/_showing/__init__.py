"""Results as text, TeX and HTML. What is shown must be what was checked."""
