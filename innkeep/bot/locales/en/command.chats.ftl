command-chat-export = Get this chat as a SillyTavern file
command-chat-import = Carry on a SillyTavern chat in this room
    .file = The chat, as a .jsonl file
    .card = Its character, if the file does not tell
