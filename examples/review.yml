# Once a month, Claude Code reviews the guides with the apex-review skill, and apex checks its quotes. A second job, which
# runs no model, puts the findings into an issue. Copy it to .github/workflows/, and add the secret ANTHROPIC_API_KEY.
name: apex review

on:
  schedule:
    - cron: "41 5 3 * *" # GitHub delays and drops runs on the full hour.
  workflow_dispatch:

permissions: {}

concurrency: apex-review

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      actions: read # The previous review.
    env:
      APEX_OUT: /tmp/apex
      APEX_OFFLINE: "true"
      APEX_LOGS_CONTRIBUTOR: ci
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install apex and its skill
        working-directory: ${{ runner.temp }}
        run: |
          git clone --depth 1 --branch v0.1.0 https://github.com/your-org/apex apex-source
          cargo install --locked --path apex-source
          mkdir -p ~/.claude/skills
          cp -R apex-source/plugin/skills/apex-review ~/.claude/skills/
      # Items then keep their keys, so that acceptances and the baseline go on matching them.
      - name: Get the previous review
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          run=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch "$GITHUB_REF_NAME" --status success --limit 1 \
            --json databaseId --jq '.[].databaseId')
          [[ -z $run ]] || gh run download "$run" --name review --dir "$APEX_OUT" || echo "It has expired."
      - uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          prompt: Use the apex-review skill on this repository. Write the answer to /tmp/apex-answer.json.
          claude_args: >-
            --max-turns 200
            --allowedTools "Skill,Read,Grep,Glob,Edit(//tmp/apex-answer.json),Bash(git log:*),Bash(git show:*),Bash(apex scan .),Bash(apex review brief .),Bash(apex review submit:*),Bash(apex claims:*)"
      - uses: actions/upload-artifact@v7
        with:
          name: review
          path: |
            /tmp/apex/findings.json
            /tmp/apex/reports/review
          if-no-files-found: error

  report:
    needs: review
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: read # Reviews and comments.
      actions: read # CI runs, their logs, and the previous report.
      issues: write # Only for `issue: true`.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: review
          path: ${{ runner.temp }}/review
      - uses: your-org/apex@v0.1.0
        with:
          name: apex-review
          include: ${{ runner.temp }}/review
          issue: true
