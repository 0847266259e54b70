access-stranger = You have no access here. Ask { $contact } to let you in; your ID is { $id }.
access-too-low = That is for game masters. Ask { $contact }.
access-the-owner = the person who runs this bot
access-everyone = everyone here
access-who = Say who: reply to one of their messages with the command, or give their ID, or “everyone” for a whole group.
access-level =
    { $level ->
        [owner] owner
        [blocked] blocked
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
access-private-room = This room is yours alone. That is done in a server or group.
access-list =
    { $count ->
        [0] Nobody has been granted access here. `/access grant` does that.
       *[other] **Access** ({ $count })
    }
access-line = • { $name }: { access-level } { access-scope }
access-wrong-code = That code is not valid. The console shows the current one while the bot has no owner.
access-claimed = You own this bot now. `/start` begins a story, and `/access grant` lets others in.
access-moved = The group { $old } has become { $new }; change it under [access] in the config.
access-owners-only = That is for the person who runs this bot.
access-work-blocked = The person who started this work has been shut out, so it was stopped.
access-blocked = You have been shut out here. If that is a mistake, ask { $contact }; your ID is { $id }.
access-not-in-private = This bot does not play in private chats. Use it in a server or group.
access-closed-room = This bot does not play in this room. Ask { $contact } where it does.
access-not-member = This bot is for members of its community, and you are not one, or lack the role. Ask { $contact }; your ID is { $id }.
access-feature =
    { $feature ->
        [agents] Agents are not open to you here.
        [search] Web search is not open to you here.
        [speech] Speech is not open to you here.
        [assistant] The assistant is not open to you here.
        [memory] Memory is not open to you here.
       *[translation] Translation is not open to you here.
    } The bot's owner decides which roles may use what.
access-connection = The connection “{ $name }” is not open to you. A game master can pick another with `/model use`.
access-block-made = **{ $name }** is now blocked { access-scope }.
access-block-lifted = **{ $name }** is no longer blocked here.
access-no-block = { $name } is not blocked here. `/access list` shows who is.
access-block-in-config = { $name } is blocked by the config file. The owner can change that there.
access-owners-block = The owner blocked { $name }, so only the owner can lift that.
access-channels =
    { $count ->
        [0] Players can use any room here.
        [one] Players can use only one room here.
       *[other] Players can use only { $count } rooms here.
    }
access-channels-changed =
    { $change ->
        [allow] This room is on the list. { access-channels }
        [remove] This room is off the list. { access-channels }
       *[any] { access-channels }
    }
access-channel-not-listed = This room is not on the list. To close it, use `/access channel allow` in the rooms that are to stay open.
access-last-channel = This is the only room on the list. Allow another first, or open them all with `/access channel any`.
access-audit =
    { $count ->
        [0] Nothing has been granted or deleted here yet.
       *[other] **Audit log** ({ $count }; newest first, times in UTC)
    }
access-audit-line = • { $when } · { $name } · { $action } · { $subject }
access-audit-line-in = { access-audit-line } · in { $space }
