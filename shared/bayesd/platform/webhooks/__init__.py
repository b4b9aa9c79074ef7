"""Events for a project's webhooks, from the outbox to their delivery."""
