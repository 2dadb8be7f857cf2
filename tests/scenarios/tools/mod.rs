//! The built-in agent's MCP servers and browser, from the settings to the evidence.
