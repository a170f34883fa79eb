"""Expected utility, the best action and the value of information."""
