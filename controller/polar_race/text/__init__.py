"""Events and states in, English or Russian out."""
