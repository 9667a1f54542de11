"""An MCP server over stdio, with a bicycle shop's made-up orders."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

ORDERS = {
    "A-1001": {"customer": "Priya", "status": "shipped", "total_usd": 58.0, "weight_kg": 0.8},
    "A-1002": {"customer": "Tomas", "status": "shipped", "total_usd": 131.5, "weight_kg": 2.4},
    "A-1003": {"customer": "Priya", "status": "packing", "total_usd": 940.0, "weight_kg": 12.5},
    "A-1004": {"customer": "Priya", "status": "awaiting stock", "total_usd": 24.9, "weight_kg": 0.3},
}

server = MCPServer("orders")


@server.tool()
def get_order(order_id: str) -> dict[str, str | float]:
    """The customer, status, total and weight of one order, such as A-1001."""
    if order_id not in ORDERS:
        raise ToolError(f"There is no order {order_id}.")
    return ORDERS[order_id]


@server.tool()
def list_orders(customer: str) -> dict[str, str]:
    """The id and status of each of a customer's orders, by first name."""
    return {key: order["status"] for key, order in ORDERS.items() if order["customer"].lower() == customer.lower()}


if __name__ == "__main__":
    server.run()
