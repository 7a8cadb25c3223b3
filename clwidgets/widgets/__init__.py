"""The anywidget classes, which carry the protocol, and their views with no kernel."""
