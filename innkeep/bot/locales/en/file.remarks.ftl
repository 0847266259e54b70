## Repairs

file-converted-card = Converted to a SillyTavern card.
file-converted-book = Converted to SillyTavern's World Info.
file-prompts-only = It holds prompts only, so the samplers are left to the model.
file-card-unnamed = The card had no name in its place, and is now called { $name }.
file-unusual-chunk = The card was in a kind of PNG chunk that SillyTavern skips. An export from here opens there.
file-other-chunk = One copy of the card in the PNG was damaged, so the other was read.
file-picture-dropped = The picture was damaged, and is left out. `/card avatar` sets another.
file-text-for-list = “{ $field }” was a single text, and is read as a list.
file-null-fields = Null fields are read as empty: { $fields }.
file-text-for-number = Numbers written as text are read as numbers ({ $count }).
file-text-for-keys = Lore keywords written as a single text are read as lists ({ $count }).
file-entries-off = Lore entries that do not say “enabled” are off, as in SillyTavern ({ $count }).
file-absent-prompts = Prompts that the order names and the preset lacks are skipped ({ $count }).
file-missing-assets = Assets that the card names are missing from its archive ({ $count }).
file-unsafe-paths = Files whose paths lead out of the archive are left out ({ $count }).

## What will not run

file-code-kept = Scripts are kept for export, and never run: { $fields }.
file-scripted-text = JavaScript or EJS inside a text stays plain text ({ $count }).
file-html-scripts = The HTML that regex scripts draw is shown as plain text ({ $count }).
file-assets-kept = Sounds and other assets that are no pictures are kept for export, and not played ({ $count }).
file-connection-dropped = A file never decides where requests go, so these were emptied: { $fields }.
file-reply-start = Its “Start Reply With” text is left out.
file-byaf-chats = Backyard's saved chats are left out ({ $count }), and so are its samplers and extra pictures.
