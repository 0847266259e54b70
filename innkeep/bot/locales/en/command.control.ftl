command-access-block = Shut a person or a role out, whatever they have been granted
    .who = A person or a role
command-access-unblock = Lift a block
    .who = A person or a role
command-access-channel = Keep players to certain rooms
    .change = Put this room on the list, take it off, or allow any room
command-access-audit = Show who granted, withdrew or deleted what
    .page = Which page
