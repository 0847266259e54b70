form-question = { $label }: send it as your next message, or `/cancel`.
form-optional = { $label }: send it as your next message, or `/skip`.
form-none-open = No question is waiting for your answer. `/stop` ends a reply that is being written.
form-cancelled = Cancelled.
form-cancel-button = Cancel
form-too-long = That text is longer than the { $limit } characters that a form holds. Attach the new text as a file instead.
form-too-late = That took too long to open. Try again.
form-choose = Choose one, or type its name after /{ $name }.
form-nothing-to-choose = There is nothing to choose from yet. `/help { $group }` shows how to add something.
form-page = Page { $number } of { $count }
form-earlier = ‹ Back
form-later = More ›
form-takes-nothing = `/{ $name }` takes nothing after it, so nothing was done. If that was all text, put it after `/{ $other }`.
form-leave-out-button = Leave out “{ $word }”
form-all-text-button = All of it is the text
form-expired = That has expired. Give the command again.

## Editing a field

form-which-field = **{ $name }**: choose what to change.
form-field-line = **{ $label }** { $text }
form-field-prompt =
    { $field ->
        [other-greetings] Other greetings, with <NEXT> between
        [keys] Keywords, with commas between
        [secondary-keys] Secondary keywords, with commas between
        [tags] Tags, with commas between
        [order] { $label }
        [depth] { $label }
        [probability] { $label }
        [sticky] Messages it stays for, once it fires
        [cooldown] Messages before it can fire again
        [delay] Messages a chat needs before it fires
        [group] Group, of which one fires (“-” for none)
        [group-weight] Weight in its group's draw
        [scan-depth] Messages to search (“-” for the usual)
        [outlet] Name in the outlet macro (“-” for none)
        [triggers] normal, swipe, continue, impersonate or “-”
        [filter-names] Card names, with commas (“-” for all)
        [filter-tags] Card tags, with commas (“-” for all)
        [recursion-level] Fire only by recursion: 1 or more; 0 is off
       *[other] { $label } (“-” empties it)
    }
form-field-choice =
    { $field ->
        [logic] **{ $label }** { $text }. This says how many of its secondary keywords must appear along with a keyword: any, not all, none or all.
        [filter-excludes] **{ $label }** { $text }. With yes, it fires for everyone but those characters and tags.
        [group-priority] **{ $label }** { $text }. With yes, it wins in its group without a draw.
        [exclude-recursion] **{ $label }** { $text }. With yes, other entries do not set it off.
        [prevent-recursion] **{ $label }** { $text }. With yes, it sets no other entry off.
       *[other] **{ $label }** { $text }
    }
form-saved = Saved: { $label } of **{ $name }**.
form-unchanged = That changes nothing in **{ $name }**.
form-your-text = This is what you wrote:
form-edit-more-button = Change something else
form-field =
    .description = Description
    .personality = Personality
    .scenario = Scenario
    .greeting = Greeting
    .other-greetings = Other greetings
    .examples = Examples
    .system = System prompt
    .post-history = Post-history text
    .character-note = Character's note
    .creator = Creator
    .creator-notes = Creator's notes
    .tags = Tags
    .title = Title
    .content = Content
    .keys = Keywords
    .secondary-keys = Secondary keywords
    .enabled = Enabled
    .constant = Always on
    .order = Order
    .position = Position
    .depth = Depth
    .role = Role
    .probability = Probability (%)
    .logic = Secondary logic
    .whole-words = Whole words
    .match-case = Match case
    .sticky = Sticky
    .cooldown = Cooldown
    .delay = Delay
    .group = Group
    .group-weight = Group weight
    .group-priority = Group priority
    .exclude-recursion = Exclude recursion
    .prevent-recursion = Prevent recursion
    .scan-depth = Scan depth
    .outlet = Outlet
    .triggers = Triggers
    .filter-names = Only for characters
    .filter-tags = Only for tags
    .filter-excludes = Reverse the filter
    .recursion-level = Recursion level
