- id: apex
  name: apex
  description: Fails on what the staged change breaks, such as a guide's line or a generated file
  language: rust
  entry: apex check --staged
  args: [--fail-on=medium]
  pass_filenames: false
  always_run: true
  require_serial: true
- id: apex-scan
  name: apex scan
  description: Fails on any finding of high impact in the whole repository, old or new
  language: rust
  entry: apex scan --offline
  args: [--skip=agent-logs, --fail-on=high]
  pass_filenames: false
  always_run: true
  require_serial: true
