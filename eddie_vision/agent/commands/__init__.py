"""What Eddie can be told. Each function marked `@command` takes the agent and the names."""
