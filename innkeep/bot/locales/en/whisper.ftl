whisper-answer = **{ $name }** whispers back:
whisper-not-private = The whisper was not passed on, because everyone here would see the answer. On Discord, pick `/whisper` from the command menu. On Telegram, make me an admin of the group.
whisper-too-long = A whisper can have { $limit } characters at most. Send it in parts.
whisper-kept = { $name } has heard your whisper all the same.
whisper-gone = That whisper is not yours, or has been taken back.
whisper-taken-back = The whisper and its answer are forgotten.
whisper-again-button = Answer again
whisper-take-back-button = Take back
