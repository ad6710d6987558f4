"""Clues that several signs share. signs.py explains the notation."""

EDIT = "change|add|remove|reset|switch|link"

ONLY_LOOKS = f"route: look_up !{EDIT}"
PAYS = "route: checkout|cart|order|booking|pay|transfer"
SIGNS_UP = "route, label: sign_up / field: sign_up password|nonce"
RESENDS = "route, label: resend"
NAMES_AN_ORDER = "field: order$|booking$|cart$|checkout$"

# /account, /users/4/edit, /account/settings; not /account/wishlist.
THE_ACCOUNT = "route: account$ / route: account settings$|customer$ / label: change account$"
A_CUSTOMER = "route: customer$ change|item$"
OWN_SETTINGS = "route: settings$ !unknown|content"
NOT_THE_ACCOUNTS = "route: secret_holder|someone_else !account$"

A_PASSWORD = "field: password$|pass$ !secret_holder|machine"
AN_EMAIL_OR_PHONE = "field: email$|phone$ !notice|someone_else|switch|keep|machine"
