drawing-too-slow = That picture was not ready after { $seconds } seconds. Ask for a smaller part of it.
drawing-failed = The picture could not be drawn. The owner can check that pygraphviz is installed and works on this machine.
