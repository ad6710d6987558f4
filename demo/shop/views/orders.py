from ..store import COMPANIES
from ..visit import Visit, route
from ..web import Response, as_json, redirect


@route("GET /orders")
def order_list(visit: Visit) -> Response:
    return visit.page("orders.html", orders=visit.store.orders_of(visit.company))


@route("GET /orders/{number}")
def order_page(visit: Visit, number: str) -> Response:
    order = visit.store.orders.get(number)
    if not order:
        return visit.message("There is no such order.", 404)
    return visit.page("order.html", order=order, owner=COMPANIES[order.company], query=visit.request.query)


@route("POST /orders/{number}/edit")
def edit_order(visit: Visit, number: str) -> Response:
    order = visit.store.orders.get(number)
    if not order:
        return visit.message("There is no such order.", 404)
    order.note = visit.field("note")
    visit.record("edit_order", order=number, note=order.note)
    return redirect(f"/orders/{number}?saved=1")


@route("GET /companies/{company}/orders.csv")
def export(visit: Visit, company: str) -> Response:
    rows = [f"{order.number},{order.company},{order.total}\r\n" for order in visit.store.orders_of(company)]
    disposition = f'attachment; filename="orders-{visit.login.company}.csv"'
    return Response("order,company,total\r\n" + "".join(rows), 200, {"Content-Disposition": disposition}, "text/csv")


@route("GET /api/orders")
def look_up(visit: Visit) -> Response:
    orders, reference = visit.store.orders_of(visit.company), visit.request.query.get("reference")
    if reference and not visit.store.lookup:
        return as_json({"error": "Orders cannot be found by reference."}, 501)
    found = [order for order in orders if reference in (None, order.reference)]
    return as_json({"orders": [{"number": o.number, "reference": o.reference, "total": str(o.total)} for o in found]})
