"""The Overfitting page: any model, from too rigid to too flexible."""
