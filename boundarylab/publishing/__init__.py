"""Turns a course into plain files, which work with no server and no network."""
