"""One record of changes and findings, and its renderers."""
