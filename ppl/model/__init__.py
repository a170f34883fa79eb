"""What a model is, with no syntax and no inference: variables, tables, events, questions, answers."""
