card-imported = Карточка **{ $name }** импортирована: { card-counts }.
card-already-here = **{ $name }** здесь уже есть.
