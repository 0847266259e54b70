agents-on = Agents are on in this chat, with the workflow **{ $name }**.
agents-off = Agents are off in this chat.
agents-state = { $on ->
        [0] Agents are off in this chat. `/agents on` starts them.
       *[other] Agents are on in this chat.
    }
agents-are-off = Agents are off in this chat. A game master can start them with `/agents on`.
agents-on-button = Turn agents on
agents-edit-button = Edit
agents-simulate-button = Simulate
agents-use-button = Use in this chat
agents-list-button = All workflows

## What a turn costs

agents-cost = Each reply costs up to { $calls ->
        [one] 1 more model call
       *[other] { $calls } more model calls
    }, and waits for { $rounds ->
        [one] 1 round
       *[other] { $rounds } rounds
    } of them.
agents-cost-agenda = Each reply costs from 2 to { $calls } more model calls, as the planner sees fit, and waits for them.
agents-cost-reruns = A reviewer may send work back { $count ->
        [one] once
       *[other] { $count } times
    }, which repeats some calls.
agents-cost-tools = An agent with tools may make up to { $count } more.
agents-cost-each = Every call carries the card, the active lore and the recent chat. A swipe reuses the guidance.

## Workflows

agents-workflow = { $place ->
        [chat] **{ $name }** is this chat's workflow.
        [card] **{ $name }** is the workflow bound to the card.
        [inside] **{ $name }** is the workflow that came inside the card.
        [space] **{ $name }** is the default workflow here.
        [default] **{ $name }** is the built-in workflow.
       *[library] The workflow **{ $name }**:
    }
agents-node = • { $job ->
        [review] **{ $name }** reviews { $reads }
        [final] { $count ->
            [0] **{ $name }** writes guidance
           *[other] **{ $name }** writes guidance from { $reads }
        }
       *[work] { $count ->
            [0] **{ $name }** starts at once
           *[other] **{ $name }** reads { $reads }
        }
    }
agents-agenda = A planner sends out { $names }: { $at_once } at a time, for up to { $runs } jobs in { $rounds } rounds. Then **{ $final }** writes the guidance.
agents-list = **Workflows** (in use: { $name })
agents-line = • { $name }: { $mode ->
        [single] a single agent
        [agenda] an agenda with { $count } agents
       *[workflow] a workflow of { $count } agents
    }
agents-used = This chat now uses the workflow **{ $name }**.
agents-bound = **{ $name }** is now the default workflow here, for chats and cards that have none of their own.
agents-bound-card = **{ $name }** is now the workflow of **{ $card }**, and goes along when the card is exported.
agents-unbound = Done. The workflow in use is now **{ $name }**.
agents-not-bound = No workflow is bound there. `/agents show` says which one is in use, and why.
agents-ask-take-out = The workflow **{ $name }** is inside **{ $card }**. Take it out of the card? `/card rollback` would bring it back.
agents-take-out-button = Take it out
agents-placing = { $position ->
        [before-character] Guidance goes before the character's definition.
        [after-character] Guidance goes after the character's definition.
        [before-note] Guidance goes before the Author's Note.
        [after-note] Guidance goes after the Author's Note.
        [before-examples] Guidance goes before the example dialogues.
        [after-examples] Guidance goes after the example dialogues.
       *[depth] Guidance goes at depth { $depth }, as { $role }.
    }
agents-instruction = It follows this instruction: { $text }
agents-exported = Here is **{ $name }**, as Luker takes it. After changing the file, send it with `/agents edit`.
agents-delete-warning = Chats and cards that use it go back to the default.

## Editing

agents-edit-which = What do you want to change in **{ $name }**? Its agents are { $names }. The layout holds its stages and limits.
agents-layout-button = Layout
agents-field =
    .instructions = Instructions
    .template = Template
    .connection = Connection
    .preset = Preset
    .tools = Tools (chat, lore, memory, search)
    .layout = Layout, as JSON
agents-unknown-agent = That workflow has no agent called “{ $name }”. It has { $names }. Giving the new name instructions adds it.
agents-missing = { $what ->
        [connection] The agent “{ $agent }” cannot use the connection “{ $name }”, because there is none of that name. `/model show` shows those that there are.
       *[preset] The agent “{ $agent }” cannot use the preset “{ $name }”, because there is none of that name. `/preset list` shows those that there are.
    }
agents-saved = Saved **{ $name }**. `/agents simulate` tries it out.
agents-unchanged = That leaves **{ $name }** as it was.

## During a turn

agents-progress = { $done ->
        [0] Agents at work: { $names }
       *[other] Agents at work: { $names } ({ $done } done)
    }
agents-stand-in = { $what ->
        [connection] The workflow names the connection “{ $name }”, which is not here, so the usual one stood in. `/agents edit` changes that.
       *[preset] The workflow names the preset “{ $name }”, which is not here, so the usual one stood in. `/agents edit` changes that.
    }
agents-guided = { $guided ->
        [yes] The guidance is made of what the other agents finished.
       *[no] There is no guidance for this reply.
    }
agents-short-failure = An agent failed. { agents-guided }
agents-short-deadline = The agents ran out of time. { agents-guided }
agents-short-reruns = The reviewer still objected after the last rerun, so what it rejected was left out. { agents-guided }
agents-short-limit = The agents reached their limit of work for one reply. { agents-guided }

## Looking at a run

agents-no-run = There is no recent plan that you can see here. Agents plan replies after `/agents on`, and a plan that draws on a whisper is shown only in private, to the one who whispered.
agents-last = { $state ->
        [none] **{ $name }** had no guidance for answering message #{ $number }.
        [edited] **{ $name }**'s guidance for answering message #{ $number }, as edited:
       *[written] **{ $name }**'s guidance for answering message #{ $number }:
    }
agents-guidance-title = Guidance
agents-amended = The guidance is changed. Swipe for a reply that follows it.
agents-swipe-button = Swipe
agents-replan-button = Plan again
agents-trace-button = Trace
agents-thoughts = **{ $name }**'s private thoughts:
agents-no-thoughts = No thoughts came before that reply. A game master can turn them on with `/agents use Stepped thinking`.
agents-run = **{ $workflow }** for { $name }: { $calls ->
        [one] 1 call
       *[other] { $calls } calls
    } in { $seconds } s, with { $prompt_tokens } tokens read and { $reply_tokens } written.
agents-attempt = • **{ $name }**: { $note }
agents-note = { $tokens ->
        [0] { $outcome }, { $seconds } s
       *[other] { $outcome }, { $seconds } s, { $tokens } tokens
    }
agents-outcome =
    .done = done
    .approved = approved
    .objected = objected
    .rejected = rejected
    .outdated = outdated
    .failed = failed
    .late = out of time
    .idle = nothing to read
    .skipped = skipped
agents-more = …and { $count } more in the file.
agents-simulated = **The writer would be told** (the story is untouched):
agents-sent-back = sent back
agents-sent-back-to = Sent back: { $names }
agents-timeline = Seconds from the agents' start
agents-brief = Asked: { $text }
agents-figures = Model: { $model }. Calls: { $calls }. Tokens read: { $prompt_tokens }. Tokens written: { $reply_tokens }.
