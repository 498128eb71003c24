"""From a signed report to HTML and text, and from codes to words. Nothing here sees more than a view."""
