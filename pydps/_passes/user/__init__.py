"""The passes that run a user's own transform scripts and PDLL patterns."""
