"""A package, so that its browser is closed before other tests need the event loop that Playwright holds."""
