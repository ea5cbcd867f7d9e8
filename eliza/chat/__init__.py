"""The chat: `pipe` for programs, `repl` for people. Importing the first never imports the second."""
