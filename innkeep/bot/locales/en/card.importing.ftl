card-imported = Imported **{ $name }**, with { card-counts }.
card-already-here = **{ $name }** is here already.
