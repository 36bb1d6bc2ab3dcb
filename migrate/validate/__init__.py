"""Re-runs what a migration changed, before and after, and says what that showed."""
