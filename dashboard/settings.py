from pathlib import Path

from dashboard.environment import (
    choice,
    data_dir,
    database,
    environment_name,
    number,
    public_address,
    secret_key,
    text,
)
from dashboard.services import mail_sender, mail_settings, redis_url, single_sign_on, webhook_networks

BASE_DIR = Path(__file__).resolve().parent.parent

DATA_DIR = data_dir()
ENVIRONMENT = environment_name()
REDIS_URL = redis_url()
_public = public_address()
PUBLIC_URL = _public.origin

DEBUG = False
SECRET_KEY = secret_key(DATA_DIR)
ALLOWED_HOSTS = [_public.host, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if _https := _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Joining the browsers' preload list binds a whole domain, which is for its owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "dashboard",
    "sessions_app",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_filters",
    "django_htmx",
    "django_tables2",
    "ninja",
]

MIDDLEWARE = [
    "dashboard.monitoring.middleware.observed",
    "dashboard.api.middleware.straight_to_api",
    "dashboard.web.core.polls.unchanged_polls",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "dashboard.web.core.middleware.PagesMiddleware",
]

ROOT_URLCONF = "dashboard.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the same folder as dashboard/templates, where APP_DIRS finds it.
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "dashboard.templatetags.components"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

FORM_RENDERER = "dashboard.web.core.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CSRF_FAILURE_VIEW = "dashboard.web.core.errors.forged"

DATABASES = {"default": database(DATA_DIR)}
# Sign-in throttles and spent one-time codes, which every process must see, also while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sessiondesk_cache",
        "KEY_FUNCTION": "sessions_app.core.keys.cache_key",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "sessions_app.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "sessions_app.tenants.passwords.LongEnough"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

SESSION_ENGINE = "sessions_app.tenants.logins.store"
# Cookies ignore ports, so desks on one machine need names of their own.
SESSION_COOKIE_NAME = f"{'__Host-' if _https else ''}sessiondesk_{ENVIRONMENT}"
CSRF_COOKIE_NAME = f"{SESSION_COOKIE_NAME}_csrf"
SESSION_COOKIE_AGE = number("LOGIN_HOURS", 12) * 3600
LOGIN_IDLE_MINUTES = number("LOGIN_IDLE_MINUTES", 120)
PROXY_COUNT = number("PROXY_COUNT", 0, least=0)

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "dashboard.web.core.accounts.Adapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
_forms = "dashboard.web.core.account_forms"
ACCOUNT_FORMS = {
    "login": f"{_forms}.LoginForm",
    "change_password": f"{_forms}.ChangePasswordForm",
    "set_password": f"{_forms}.SetPasswordForm",
    "reauthenticate": f"{_forms}.ReauthenticateForm",
}

MFA_ADAPTER = "dashboard.web.core.second_factor.Adapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # Nobody signs up, so nobody can squat on an address.
MFA_FORMS = {
    "authenticate": f"{_forms}.AuthenticateForm",
    "reauthenticate": f"{_forms}.ReauthenticateByCodeForm",
    "activate_totp": f"{_forms}.ActivateTOTPForm",
}
MFA_RECOVERY_CODES_SHOW_ONCE = True
MFA_TOTP_ISSUER = f"Session Desk ({_public.host})"
MFA_TOTP_TOLERANCE = 1

if SINGLE_SIGN_ON := single_sign_on():
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_ADAPTER = "dashboard.web.core.single_sign_on.Adapter"
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [SINGLE_SIGN_ON]}}

globals().update(mail_settings())
DEFAULT_FROM_EMAIL = mail_sender(_public.host if _public.is_named else "localhost")
WEBHOOK_NETWORKS = webhook_networks()

WRITES_PER_MINUTE = number("WRITES_PER_MINUTE", 12_000)
BAD_KEYS_PER_MINUTE = number("BAD_KEYS_PER_MINUTE", 600)
METRICS_TOKEN = text("METRICS_TOKEN")

LANGUAGE_CODE = "en"
# Each by its own name, so that a person who cannot read the page still finds theirs.
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [BASE_DIR / "dashboard" / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Served from the installed packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

# An upload may hold secrets, so it never goes to a temporary file. A larger one is dropped.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
FILE_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "dashboard.monitoring.logs.JsonFormatter"},
        "text": {"()": "dashboard.monitoring.logs.TextFormatter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": choice("LOG_FORMAT", "json", "text")}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Only our own loggers say more: libraries quote paths and addresses, and a one-time link is a secret.
    "loggers": {
        "dashboard": {"level": choice("LOG_LEVEL", "warning", "info", "error").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
