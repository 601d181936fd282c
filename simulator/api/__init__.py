"""The simulator as a server of the StarCraft II API.

`local` and `websocket` carry requests to a `session`, which holds the protocol's state machine. A `match` holds the
clients and keeps them in step, a `simulation` feeds their commands to the game, and a `view` shows it to one player.
`saving` makes a replay's file, and where the rules have changed since, `playback` and `stored_view` show its sight.
"""
