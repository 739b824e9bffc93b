"""The bot that judges each cell's risk at the time of arrival."""
