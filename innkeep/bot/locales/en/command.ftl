## Each command's description, and its options' as attributes. Discord allows 100 characters for each.

command-start = How to begin
command-help = List the commands
    .topic = A command or a group to explain
command-claim = Become the owner, with the code from the console
    .code = The code from the console

command-swipe = Write another version of the last reply
    .hint = What should be different
command-previous = Show the previous swipe
command-next = Show the next swipe, or write a new one
command-continue = Make the last reply longer
command-stop = Stop the reply that is being written
command-undo = Take back the last reply and the message that it answered
command-edit = Change a message: the one you reply to, or else the last
    .message = Which message, such as #3
    .text = The new text; leave it out to edit the old one
    .file = The new text, as a file
    .menu = Edit in the story

command-card = Character cards
command-card-list = List the cards
    .page = Which page
command-card-show = Describe a card
    .card = Which card

command-chat = Start, resume, branch and export chats
command-chat-start = Begin a new chat here
    .card = Who to play with
command-chat-list = List the chats
    .card = Only those with this card
    .page = Which page
command-chat-resume = Carry on with a chat here
    .chat = Which chat
    .card = Who takes over, if its card has been deleted
command-chat-end = End the chat here, and keep it

command-persona = Who you are in the story
command-persona-new = Make a persona and wear it
    .name = Name
    .description = What characters know about you
command-persona-use = Wear one of your personas
    .persona = Which persona
command-persona-off = Play under your own name
command-persona-list = List your personas
    .page = Which page

command-access = Who may play
command-access-grant = Let a person or a role play, or manage
    .who = A person or a role
    .level = What they may do; player unless you say
command-access-revoke = Withdraw a grant
    .who = A person or a role
command-access-list = List who has access
    .page = Which page

command-lore = Lorebooks
command-regex = Scripts that rewrite text
command-preset = How to prompt and sample
