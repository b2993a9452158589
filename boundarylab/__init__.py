"""What the pages of Boundary Lab share."""
