"""The book's pages as plain Markdown: their conventions, and the text that is generated in them.

Nothing here needs Sphinx. ``rtree_sphinx.enriching`` turns the same conventions into MyST.
"""
