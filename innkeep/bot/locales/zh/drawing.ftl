drawing-too-slow = { $seconds } 秒后图片仍未画好。请只画其中的一小部分。
drawing-failed = 图片绘制失败。所有者可以检查本机的 pygraphviz 是否已安装并能正常工作。
