"""What waits for someone: the overview behind status and the dashboard, and mail."""
