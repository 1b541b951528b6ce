"""Drives `apex mcp` with the official client. Usage: client.py APEX REPOSITORY HOME"""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

apex, repository, home = sys.argv[1], Path(sys.argv[2]), sys.argv[3]


async def drive(mode):
    server = StdioServerParameters(command=apex, args=["mcp"], cwd=repository, env={"HOME": home})
    async with Client(server, mode=mode) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names >= {"findings", "check_change", "guidance_for_path", "resolve_skill", "fetch_skill"}, names

        guidance = await call("guidance_for_path", path="api/client.py")
        assert guidance["generated"]["command"] == "make generate", guidance
        assert guidance["guides"] == [{"path": "AGENTS.md", "loads": "always"}], guidance
        guidance = await call("guidance_for_path", path=str(repository / "app/orders.py"))
        assert guidance["generated"] is None and guidance["companions"][0]["path"] == "web/table.ts", guidance

        # The replies follow the files.
        assert (await call("check_change"))["findings"] == []
        (repository / "app/routes.py").rename(repository / "app/urls.py")
        checked = await call("check_change")
        assert [finding["rule"] for finding in checked["findings"]] == ["stale-path"], checked
        assert [run["command"] for run in checked["run"]] == ["ruff check .", "make test"], checked
        [dead] = [own for own in (await call("findings", path="AGENTS.md"))["findings"] if own["rule"] == "stale-path"]
        [whole] = (await call("findings", id=dead["fingerprint"]))["findings"]
        assert whole["example"] == "app/routes.py → app/urls.py", whole
        (repository / "app/urls.py").rename(repository / "app/routes.py")
        assert (await call("check_change"))["changed_files"] == 0

        shortlist = await call("resolve_skill", query="write a database migration")
        assert [own["skill_id"] for own in shortlist["candidates"]] == ["migrate", "seed"], shortlist
        skill = await call("fetch_skill", skill_id="seed", request_id=shortlist["request_id"])
        assert "Step one of seed." in skill["content"], skill


for mode in ["legacy", "auto"]:
    asyncio.run(drive(mode))
