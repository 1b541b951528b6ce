#!/usr/bin/env bash
# Builds a small shop with a few months of history, three agents' sessions and the usual faults, for apex to find.
# Usage: examples/demo.sh NEW_FOLDER
set -euo pipefail

folder=${1:?usage: examples/demo.sh NEW_FOLDER}
if [ -n "$(ls -A "$folder" 2>/dev/null)" ]; then
  echo "$folder is not empty" >&2
  exit 2
fi
mkdir -p "$folder"
cd "$folder"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.com
clock=1735689600

commit() {
  clock=$((clock + 2 * 86400))
  git add -A
  GIT_AUTHOR_DATE="@$clock +0000" GIT_COMMITTER_DATE="@$clock +0000" git commit -q -m "$1"
}

git init -q -b main
mkdir -p shop web tests .github/workflows .claude

cat >AGENTS.md <<'END'
# Shop

- Routes are in `shop/routes.py`.
- Round every amount with `round_money()`.
- Run the tests with `make test`.
END
echo '@AGENTS.md' >CLAUDE.md
cat >.claude/settings.json <<'END'
{"hooks": {"PostToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "scripts/format.sh"}]}]}}
END
cat >.github/workflows/ci.yml <<'END'
on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    services:
      database:
        image: postgres:17
    steps:
      - uses: actions/checkout@v5
      - run: mypy shop
      - run: make test
END
printf 'test:\n\tpytest\n' >Makefile
printf 'ROUTES = ["/cart", "/checkout"]\n' >shop/routes.py
printf 'def round_money(amount: float) -> float:\n    return round(amount, 2)\n' >shop/pricing.py
printf 'def test_rounding():\n    assert round(1.239, 2) == 1.24\n' >tests/test_pricing.py
echo 'EXEMPT = []' >shop/tax.py
commit "Start the shop"

# Twice the table is forgotten, and a fix has to follow.
for field in id date; do
  echo "ORDER_FIELDS.append('$field')" >>shop/orders.py
  commit "Store the $field of an order"
  echo "columns.push('$field');" >>web/table.ts
  commit "Fix the missing $field column"
done

for field in total currency coupon address courier note gift; do
  echo "ORDER_FIELDS.append('$field')" >>shop/orders.py
  echo "columns.push('$field');" >>web/table.ts
  commit "Show the $field of an order"
  for page in cart search account; do
    echo "SECTIONS.append('$field')" >>"shop/$page.py"
    commit "Add the $field to the $page page"
  done
done

for case in refunds vouchers yen discounts shipping; do
  echo "EXEMPT.append('$case')" >>shop/tax.py
  commit "Fix the tax on $case"
done

git mv shop/routes.py shop/urls.py
commit "Call the routes URLs"
printf 'def to_cents(amount: float) -> int:\n    return round(amount * 100)\n' >shop/pricing.py
commit "Keep money in cents"

# Three Claude Code sessions, in each of which the tests find no database.
mkdir agent-logs
echo /agent-logs/ >.gitignore
commit "Ignore the logs"
for day in 1 2 3; do
  record() {
    printf '{"type":"%s","uuid":"%s","sessionId":"demo-%s","cwd":"/shop","timestamp":"2025-03-1%sT09:00:0%sZ","message":{"role":"%s","content":%s}}\n' \
      "$2" "$day-$1" "$day" "$day" "$1" "$2" "$3"
  }
  {
    record 1 user '"Add a gift card"'
    record 2 assistant '[{"type":"tool_use","id":"test-'$day'","name":"Bash","input":{"command":"make test"}}]'
    record 3 user '[{"type":"tool_result","tool_use_id":"test-'$day'","is_error":true,"content":"Exit code 2\nE   OperationalError: connection to server at localhost, port 5432 failed: Connection refused"}]'
  } >"agent-logs/session-$day.jsonl"
done

echo "Now run: apex scan $folder --logs $folder/agent-logs"
