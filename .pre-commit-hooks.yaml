- id: apex
  name: apex
  description: Fails on a finding of high impact, such as a guide that names a command which is gone
  language: rust
  entry: apex scan --offline
  args: [--skip=agent-logs, --fail-on=high]
  pass_filenames: false
  always_run: true
  require_serial: true
