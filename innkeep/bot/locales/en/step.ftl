step-late = The step “{ $step }” took longer than { $seconds } seconds, so it was skipped.
step-too-long = What the step “{ $step }” gave did not fit in the model's context, so it was left out.
step-unworded = A plugin has something to tell, but no words for it. The bot's log has its key.
step-skipped = The step “{ $step }” was skipped.
step-failed = The step “{ $step }” failed, so it was skipped. The bot's log has the cause.

step-filters = **On the history**, in this order
step-context = **Before the reply**, side by side; their texts go into the prompt in this order
step-displays = **On what is shown**, in this order
step-after = **After the reply**, in this order
step-line = { $number }. { $step }
step-reading = { $number }. { $step }, once it has the results of: { $reads }
step-plugin = The plugin { $name } is running.
step-plugin-failed = ⚠️ The plugin { $name } failed to start, and is skipped. The bot's log has the cause.
step-order = A step runs only in chats that have its feature on. The bot's owner sets the order in the config, as `plugins.order`.
