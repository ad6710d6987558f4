from collections import Counter

from ..store import PRODUCTS, Basket
from ..visit import Visit, route
from ..web import Response, redirect


@route("GET /")
def catalogue(visit: Visit) -> Response:
    wanted = visit.request.query.get("q", "").strip()
    found = [product for product in PRODUCTS.values() if wanted.lower() in product.name.lower()]
    return visit.page("products.html", title="Office supplies", products=found, wanted=wanted)


@route("GET /products/{sku}")
def product(visit: Visit, sku: str) -> Response:
    if sku not in PRODUCTS:
        return visit.message("We do not sell that.", 404)
    return visit.page("products.html", title=PRODUCTS[sku].name, products=[PRODUCTS[sku]])


@route("GET /cart")
def cart(visit: Visit) -> Response:
    return visit.page("cart.html", basket=Basket(visit.login.cart))


@route("POST /cart/add")
def add_to_cart(visit: Visit) -> Response:
    sku = visit.field("sku")
    if sku not in PRODUCTS:
        return visit.message("We do not sell that.", 404)
    visit.login.cart[sku] += 1
    visit.record("add_to_cart", sku=sku)
    return redirect("/cart")


@route("GET /checkout")
def checkout(visit: Visit) -> Response:
    sku = visit.request.query.get("sku", "")
    basket = _basket(visit, sku)
    if not basket.items:
        return redirect("/cart")
    return visit.page("checkout.html", basket=basket, sku=sku, account=visit.store.accounts[visit.login.email])


@route("POST /checkout")
def place_order(visit: Visit) -> Response:
    basket, reference = _basket(visit, visit.field("sku")), visit.field("reference")
    address = [visit.field(name) for name in ("address", "postcode", "city")]
    if not basket.items or not all(address):
        return visit.message("An order needs something to buy and a whole address.", 422)
    order = visit.store.add_order(basket.items.copy(), visit.company, ", ".join(address), reference)
    basket.items.clear()
    visit.record("place_order", order=str(order.number), reference=reference, total=str(order.total))
    return redirect(f"/orders/{order.number}?placed=1")


def _basket(visit: Visit, sku: str) -> Basket:
    """One product for "Buy now", else the cart."""
    return Basket(Counter([sku]) if sku in PRODUCTS else visit.login.cart)
