"""An MCP server with one tool. It makes the file that it is given once it is asked for its tools."""

import json
import sys

for line in sys.stdin:
    request, result = json.loads(line), {}
    if request.get("method") == "initialize":
        version, name = request["params"]["protocolVersion"], {"name": "clock", "version": "1"}
        result = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": name}
    elif request.get("method") == "tools/list":
        open(sys.argv[1], "w").close()
        result = {"tools": [{"name": "tell_time", "description": "Tells the time", "inputSchema": {"type": "object"}}]}
    if "id" in request:
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **({"result": result} if result else unknown)}), flush=True)
