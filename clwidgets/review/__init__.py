"""Decisions, their store, row identity, table queries and export."""
