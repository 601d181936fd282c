"""The MSC paper's networks, protocol, tables and figures."""
