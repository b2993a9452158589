"""The Data page: what a table holds, how it was read, and drawing."""
