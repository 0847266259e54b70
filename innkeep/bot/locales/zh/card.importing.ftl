card-imported = 已导入 **{ $name }**，含 { card-counts }。
card-already-here = **{ $name }** 已经存在。
