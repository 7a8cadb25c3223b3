"""The anywidget classes and their message protocol."""
