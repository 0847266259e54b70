command-chat-export = Get this chat as a SillyTavern file
