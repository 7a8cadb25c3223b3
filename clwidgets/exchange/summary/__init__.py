"""The review on one page, for somebody who will not open it."""
