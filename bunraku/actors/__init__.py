"""The actors that decide, the conductor that orders them, and the stage that runs both."""
