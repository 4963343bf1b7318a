"""Everything in a turn that needs no learning."""
