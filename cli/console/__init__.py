"""The console: a full screen for people, and plain lines for screen readers and pipes."""
