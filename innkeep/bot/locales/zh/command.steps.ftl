command-steps = 按顺序查看一个回合的各个步骤，以及插件
