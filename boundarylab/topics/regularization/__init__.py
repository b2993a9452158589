"""The regularization page: how large should weights be?"""
