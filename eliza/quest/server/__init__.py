"""The two-player game in a browser: `store` <- `lobby` <- `views` <- `app`. Only `app` needs the quest extra."""
