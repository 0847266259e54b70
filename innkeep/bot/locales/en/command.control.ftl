command-access-block = Shut a person or a role out, whatever they have been granted
    .who = A person or a role
command-access-unblock = Lift a block
    .who = A person or a role
command-access-channel = Keep players to certain rooms
    .change = Put this room on the list, take it off, or allow any room
command-access-audit = Show who granted, withdrew or deleted what
    .page = Which page

command-admin = How the bot is doing, for its owners
command-admin-status = Show connections, queues and recent errors
command-admin-logs = Show the log's tail, or one error
    .code = An error's code, from a notice or from /admin status
command-admin-reload = Read the config file again, without stopping any reply

command-usage = Show what you have used; game masters get a chart too
    .days = How many days the chart covers; 14 unless you say
