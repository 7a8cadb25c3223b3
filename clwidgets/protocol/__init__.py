"""Typed requests and replies, and the services that answer them. It knows no transport."""
