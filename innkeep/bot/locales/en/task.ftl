task-no-answer = The model gave no usable answer in { $tries } tries. Try again, or give this task a stronger model with `/model task`.
task-too-large = The task needs { $tokens } tokens and room for an answer, and its model reads { $context }. Give it a model with a larger context with `/model task`.
task-no-connection = There is no connection called “{ $name }”. `/model show` lists them.
task-no-preset = There is no preset called “{ $name }” here. `/preset list` shows them.
task-calling = Using { $tools }…
