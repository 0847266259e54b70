doctor-well = I read { $count ->
        [one] the last reply
       *[other] the last { $count } replies
    } and found no trouble. If something still bothers you, pick it here.
doctor-too-early = There are no replies to read yet, and the samplers look sound. For advice on one trouble, pick it here.
doctor-no-sign = I see no sign of it in the recent turns.
doctor-ask-game-master = A game master can run `/doctor` to fix settings with one press.

## Each trouble's name. Its attribute gives the cause and the fix.

doctor-junk-tags = Junk tags
    .advice = The prompt's format is not the one that the model was trained on. { $mode ->
        [text] Pick the model's own instruct template.
       *[chat] Its server is applying the wrong chat template: start llama.cpp with `--jinja`, or correct the template in the server's settings.
    } Then `/edit` the tags out, or the model will copy them.
doctor-loops = Loops
    .advice = A model copies what it has already written. DRY at 0.8 breaks repeated phrases; where the backend has no DRY, a repetition penalty of 1.1 helps. Also take the repeats out of the last replies.
doctor-incoherence = Incoherence
    .advice = Unlikely words are getting through. Keep temperature between 0.8 and 1.1, min-p between 0.05 and 0.1, and the repetition penalty at 1.15 or less.
doctor-monotony = Monotony
    .advice = Only the likeliest words are getting through. Raise temperature to about 1, keep min-p near 0.05, and vary the last replies by editing them.
doctor-forgetting = Forgetting
    .advice = The model knows only what is in its prompt. Memory brings back what has left it: `/memory last` shows what it sent, `/memory pin` keeps a fact there, and an imported chat needs `/memory rebuild`. `/squash new` puts a summary in place of old messages. To make room, turn example dialogues off or use a larger context. If it is lore that was left out, raise the lore budget.
doctor-short-replies = Short replies
    .advice = A model matches the length of the greeting and of its own last replies. Use a longer greeting, or ask for more in the Author's Note.
doctor-cut-replies = Replies cut short
    .advice = The preset allows a reply too few tokens, and thinking counts towards them. A reply may have up to a quarter of the context.
doctor-refusals = Refusals
    .advice = The model is acting as an assistant. Say in the system prompt that this is fiction, and what belongs in it. Swipe or `/hide` the refusal, since one leads to another. Some models refuse whatever they are told.
doctor-wrong-language = Wrong language
    .advice = A model follows the language of the card and the greeting. Name your language in the Author's Note, and edit or swipe the last reply.
doctor-style-drift = Style drift
    .advice = A model imitates its last replies more than the card. Edit the last two or three into the style that you want.
doctor-slow = Slow generation
    .advice = A local model is slow when part of it runs on the CPU. The bot's owner can put more layers on the GPU (`-ngl 99` in llama.cpp, `--gpulayers` in KoboldCpp), or use a smaller model or context so that all of them fit.
doctor-cache = Cache misses
    .advice = The model reads the prompt again from the first thing that changed. { $layout ->
        [exact] The stable layout moves what changes to the end.
       *[stable] Look for time or random macros near the start of the card and preset, and give a local server as many slots as there are chats in play.
    }

## What was seen.

doctor-sign-junk = A reply holds “{ $text }”.
doctor-sign-loop = “{ $text }…” keeps coming back.
doctor-sign-hot = Temperature is { $value }, which is very high.
doctor-sign-harsh = The repetition penalty is { $value }, which punishes ordinary words.
doctor-sign-garbled = A reply holds broken characters, or a jumble of alphabets.
doctor-sign-cold = Temperature is only { $value }.
doctor-sign-narrow = Min-p is { $value }, which leaves few words to choose from.
doctor-sign-opening = Nearly every reply begins “{ $text }…”.
doctor-sign-lore = { $count ->
        [one] A lore entry was
       *[other] { $count } lore entries were
    } called for, but left out of the prompt.
doctor-sign-window = { $count ->
        [one] The first message no longer fits
       *[other] The first { $count } messages no longer fit
    } in the prompt.
doctor-sign-short = A typical reply has { $count } { $count ->
        [one] word
       *[other] words
    }.
doctor-sign-cut = { $count } of the last replies ran out of tokens.
doctor-sign-refusal = A reply says “{ $text }…”.
doctor-sign-language = The last reply is not in the players' language.
doctor-sign-drift = The last replies differ from earlier ones in their use of { $habit ->
        [actions] asterisks for actions
        [speech] quoted speech
       *[lists] lists and headings
    }.
doctor-sign-slow = The model writes { $value } tokens a second.
doctor-sign-waiting = A reply typically takes { $count } seconds to begin.
doctor-sign-changing = Only { $share }% of a typical prompt is the same as the one before.
doctor-sign-uncached = { $share }% of a typical prompt is unchanged, yet the server reuses only { $cached }%.

## Buttons

doctor-cure-template = Pick a template
doctor-cure-dry = Turn DRY on
doctor-cure-penalty = Set penalty to 1.1
doctor-cure-temperature = Set temperature to 1
doctor-cure-min-p = Set min-p to 0.05
doctor-cure-longer = Allow longer replies
doctor-cure-stable = Use the stable layout
doctor-cure-system = Edit the system prompt
doctor-cure-edit = Edit the last reply
doctor-cure-memory = Check memory
doctor-cure-squash = Sum up old messages
doctor-cure-lore = Lore settings
doctor-cure-examples = Turn examples off
doctor-cure-length-note = Ask for longer replies
doctor-cure-language-note = Ask for my language
doctor-noted = The Author's Note now says “{ $text }”. `/note edit` changes it.
