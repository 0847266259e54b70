error-unexpected = Something went wrong on my side. The bot's owner can find it in the log under { $code }.
error-unknown-command = There is no command /{ $name }. `/help` lists them.
error-not-a-number = “{ $text }” is not a whole number.
error-not-a-choice = “{ $text }” is not one of: { $choices }.
error-unknown-member = There is no command /{ $name }. These are like it:
error-near-command = There is no command /{ $name }. Did you mean `/{ $meant }`?
error-did-you-mean = Did you mean { $names }?
