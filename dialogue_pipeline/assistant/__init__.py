"""One turn of a conversation, without torch: the state update, the rule stages and the reply check."""
