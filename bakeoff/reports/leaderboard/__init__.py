"""The leaderboard in each format."""
