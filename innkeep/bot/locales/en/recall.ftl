recall-limit = --limit takes a number from 1 to { $most }.
recall-nothing = Nothing in the chat matches.
recall-no-connection = { $path }: [recall] asks for embeddings from the connection { $name }, and there is none by that name. Add it, or change recall.connection.
