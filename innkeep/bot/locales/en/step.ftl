step-late = The step “{ $step }” took longer than { $seconds } seconds, so it was skipped.
step-skipped = The step “{ $step }” was skipped.
step-failed = The step “{ $step }” failed, so it was skipped. The bot's log has the cause.
