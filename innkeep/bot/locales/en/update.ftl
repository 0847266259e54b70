update-offer = Is **{ $newer }** a newer version of **{ $name }**? Then choose what happens to the lorebook. You will see the changes first, and the chats stay. To have both cards, do nothing.
update-button =
    .merge = Update, merging lore
    .replace = Update, replacing lore
    .keep = Update, keeping my lore
    .analyse = Let the assistant compare
update-instructions = Any instructions for the assistant
update-title = Update { $name }
update-counts = Lore entries: { $added } added, { $changed } changed, { $removed } deleted.
update-spare = The copy **{ $name }** is removed once this is approved.
update-in-book = In the lorebook **{ $name }**:
update-decided =
    ⚖️ { $what }: { $take ->
        [mine] yours is kept.
        [newer] the newer is taken.
       *[blend] the two are blended.
    } { $why }
update-unjudged = ⚠️ The model could not be asked, so your side of each conflict is kept.
update-too-different = The two differ in more than { $limit } places, which is too many for the model. Replace or keep the lorebook instead.
update-nothing = **{ $newer }** has nothing new for **{ $name }**.
update-not-a-card = There is no card in { $name }. Attach the newer version of the card.
update-which = There is no card “{ $name }” here. Name the one to update, or use `/card import`.
update-same-file = That is the very file that **{ $name }** was imported from. `/card rollback` undoes later changes.
