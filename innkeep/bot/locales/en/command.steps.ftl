command-steps = Show the steps of a turn in their order, and the plugins
