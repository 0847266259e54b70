language-story = The model is told to write in { $language }. `/language story off` leaves it to the card again.
language-story-none = The model is not told which language to write in. To tell it, use `/language story` with a language.
language-unknown = I know no language called “{ $name }”. Give its name or its code, such as Russian, Español or ja.
language-too-long = A language's name has at most { $limit } characters. For longer instructions, use `/note`.
