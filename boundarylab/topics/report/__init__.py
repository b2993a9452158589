"""One printable page on a model and its data, for someone who has not seen the app."""
