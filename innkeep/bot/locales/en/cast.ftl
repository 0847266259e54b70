cast-list = { $count ->
    [0] This chat has no character. Add one with `/cast add`.
    [one] This chat has one character. Press the name to have them speak.
   *[other] This chat has { $count } characters. Press a name to have them speak.
    }
cast-line = • **{ $name }** · talkativeness { $talk }%
cast-mark-muted = muted
cast-mark-connection = connection { $name }
cast-mark-preset = preset { $name }
cast-strategy = { $strategy ->
    [list] They all answer, in this order.
    [pooled] They take turns, and nobody speaks again until all have.
    [manual] They answer only on `/cast speak`.
   *[natural] Those who are named or replied to answer, or else one by talkativeness.
    } `/chat settings` changes that.
cast-added = { $name } joins the scene.
cast-unaware = { $name } knows nothing of what was said in their absence. To tell every character everything, turn witnesses off in `/chat settings`.
cast-already = { $name } is in the scene already.
cast-full = A scene holds { $limit } characters at most. Make room with `/cast remove`.
cast-removed = { $name } leaves the scene. `/cast add` brings them back, with what they remember.
cast-last = { $name } is the only character here. Add another first, or end the chat with `/chat end`.
cast-gone = { $name } has left the scene. Bring them back with `/cast add` first.
# It does not repeat what was typed, which may be a whole whisper.
cast-unknown = Nobody in this chat's cast has that name. `/cast list` shows who is here.
cast-muted = { $name } stays and listens, but does not answer until `/cast unmute`.
cast-unmuted = { $name } answers again.
cast-is-muted = { $name } is muted. A game master can `/cast unmute` them.
cast-too-few = That takes two characters who are not muted. Add one with `/cast add`.
cast-connection = { $name } is now written by the connection { $which }.
cast-connection-reset = { $name } is now written by the chat's own model.
cast-preset = { $name } now uses { $which } in this chat.
cast-preset-reset = { $name } now uses the chat's own preset and templates.
