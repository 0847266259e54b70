access-stranger = You have no access here. Ask { $contact } to let you in; your ID is { $id }.
access-too-low = That is for game masters. Ask { $contact }.
access-the-owner = the person who runs this bot
access-everyone = everyone here
access-who = Say who: reply to one of their messages with the command, or give their ID, or “everyone” for a whole group.
access-level =
    { $level ->
        [owner] owner
        [game-master] game master
       *[player] player
    }
access-scope =
    { $scope ->
        [everywhere] everywhere
        [config] everywhere, by the config
       *[here] here
    }
access-granted = **{ $name }** is now a { access-level } { access-scope }.
access-revoked = The grant to **{ $name }** is withdrawn.
access-revoked-partly = The grant to **{ $name }** is withdrawn, but they keep the access that the owner gave them everywhere.
access-no-grant = { $name } has no grant here. `/access list` shows who has.
access-in-config = { $name } has access by the config file. The owner can remove it there.
access-not-below = You can only give or take a level below your own.
access-private-room = This room is yours alone. Access is granted in a server or group.
access-list =
    { $count ->
        [0] Nobody has been granted access here. `/access grant` does that.
       *[other] **Access** ({ $count })
    }
access-line = • { $name }: { access-level } { access-scope }
access-wrong-code = That code is not valid. The console shows the current one while the bot has no owner.
access-claimed = You own this bot now. `/start` begins a story, and `/access grant` lets others in.
access-moved = The group { $old } has become { $new }; change it under [access] in the config.
