"""Vectors for texts and photographs, from a pretrained model or the user's transformer."""
