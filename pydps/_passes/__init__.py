"""The passes that `pydps.pipeline` lists. Only this package changes the program."""
