from . import account, buying, orders, signing_in

__all__ = ["account", "buying", "orders", "signing_in"]
