"""What the server process does for all visitors: routes, upkeep and the command line."""
