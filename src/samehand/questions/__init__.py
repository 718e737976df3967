"""What follows from the user's knowledge: known authors, accounts, questions and likelihood ratios."""
