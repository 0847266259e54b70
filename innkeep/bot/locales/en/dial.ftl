dial-label = A number from { $low } to { $high }
dial-not-in-range = “{ $text }” is not a number from { $low } to { $high }.
dial-not-whole = “{ $text }” is not a whole number from { $low } to { $high }.
dial-text-label = The text (a lone - empties it)
dial-undo-button = Undo
dial-empty-file = That file is empty, so nothing was changed. To empty the text, give a lone - instead.
dial-too-long = That is longer than { $limit } characters. Shorten it, or move the background into a lorebook.
dial-changed-meanwhile = Someone changed that text while you were editing it, so yours was not saved. It is attached. Open the text again to see theirs.
