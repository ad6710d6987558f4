"""What the shop keeps, all of it in memory."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

from . import totp

BUYER = "buyer@example.com"
FINANCE = "finance@example.com"
COMPANIES = {"a-company": "A Company", "b-company": "B Company"}


@dataclass(frozen=True)
class Product:
    sku: str
    name: str
    detail: str
    price: Decimal


PRODUCTS = {
    product.sku: product
    for product in [
        Product("paper", "Printer paper", "A4, 80 g, box of 2,500 sheets", Decimal("42.00")),
        Product("toner", "Black toner", "About 3,000 pages", Decimal("68.50")),
        Product("pens", "Gel pens", "Blue, pack of 12", Decimal("9.90")),
        Product("notebooks", "Notebooks", "A5, dotted, pack of 5", Decimal("17.50")),
        Product("coffee", "Coffee beans", "Medium roast, 1 kg", Decimal("21.00")),
        Product("lamp", "Desk lamp", "LED, dimmable", Decimal("54.00")),
    ]
}


@dataclass
class Account:
    password: str = field(repr=False)
    totp: str = field(default="", repr=False)
    address: str = "1 Example Street"


@dataclass
class Login:
    """One browser's standing with the shop. It has no `email` until somebody signs in."""

    email: str = ""
    awaiting_code: str = ""
    company: str = "a-company"
    cart: Counter[str] = field(default_factory=Counter)
    key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    csrf: str = field(default_factory=secrets.token_urlsafe, repr=False)


@dataclass
class Basket:
    items: Counter[str]

    @property
    def lines(self) -> list[tuple[Product, int, Decimal]]:
        return [(PRODUCTS[sku], count, PRODUCTS[sku].price * count) for sku, count in self.items.items()]

    @property
    def total(self) -> Decimal:
        return sum((price for _, _, price in self.lines), Decimal("0.00"))


@dataclass
class Order(Basket):
    number: int
    company: str
    address: str
    reference: str = ""
    note: str = ""


@dataclass(frozen=True)
class Write:
    kind: str
    email: str
    company: str
    details: dict[str, str]


class Store:
    def __init__(self, password: str) -> None:
        self.accounts = {BUYER: Account(password), FINANCE: Account(password, totp.new_secret())}
        self.logins: dict[str, Login] = {}
        self.orders: dict[str, Order] = {}
        self.writes: list[Write] = []
        self.on_write: Callable[[Write], None] = lambda write: None
        self.lookup = True
        for company, sku in [("a-company", "toner"), ("a-company", "pens"), ("b-company", "coffee")]:
            self.add_order(Counter([sku]), company, "1 Example Street, Exampleton")

    def add_order(self, items: Counter[str], company: str, address: str, reference: str = "") -> Order:
        order = Order(items, 1001 + len(self.orders), company, address, reference if self.lookup else "")
        self.orders[str(order.number)] = order
        return order

    def orders_of(self, company: str) -> list[Order]:
        return [order for order in reversed(self.orders.values()) if order.company == company]

    def accepts(self, email: str, password: str) -> bool:
        account = self.accounts.get(email)
        return account is not None and secrets.compare_digest(account.password.encode(), password.encode())

    def record(self, write: Write) -> None:
        self.writes.append(write)
        self.on_write(write)
