"""Two related tables, and a task on them that has no cases."""

ORDERS = """\
id,customer_id,placed_on,status,amount
1,1,2025-01-15,paid,10.50
2,1,2025-01-20,paid,7.25
3,2,2025-02-03,refunded,10.00
4,3,2025-02-28,paid,3.10
5,3,2025-03-29,paid,8.00
6,1,2025-03-30,paid,41.00
7,2,2025-03-31,paid,12.00
"""
CUSTOMERS = """\
id,first_name,last_name,email,region
1,Ann,Lee,ann@example.com,North
2,Bo,Park,bo@example.com,South
3,Cy,Diaz,cy@example.com,North
"""
TASK = "# The shop.\ncontext: Amounts are in dollars.\ndata: {orders: orders.csv, customers: customers.csv}\n"


def write_shop(folder):
    for name, text in (("orders.csv", ORDERS), ("customers.csv", CUSTOMERS), ("task.yaml", TASK)):
        (folder / name).write_text(text)
    return folder / "task.yaml"
