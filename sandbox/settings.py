"""With nothing configured: one process and SQLite. With DATABASE_URL and REDIS_URL: any number."""

import os
import re
import secrets
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from sandbox.formats.limits import MAX_REQUEST_BYTES
from sandbox.home import data_dir
from sandbox.store.pooling import check_connection, keep_trying

DATA_DIR = data_dir()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
DATABASE_URL = os.environ.get("DATABASE_URL")
REDIS_URL = os.environ.get("REDIS_URL")


def _chosen(variable: str, *choices: str) -> str:
    """The first choice, unless the variable names another."""
    value = os.environ.get(variable) or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{variable} must be {' or '.join(choices)}, not {value!r}.")
    return value


def _address(variable: str) -> tuple[str, int] | None:
    if not (value := os.environ.get(variable)):
        return None
    found = re.fullmatch(r"(?:\[?(.+?)\]?:)?(\d+)", value)
    if not found or int(found[2]) > 65535:
        raise ImproperlyConfigured(f"{variable} must be a port, or HOST:PORT, not {value!r}.")
    return found[1] or "127.0.0.1", int(found[2])


def _stored_secret_key() -> str:
    path = DATA_DIR / "secret-key"
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(48))
    return path.read_text()


SECRET_KEY = os.environ.get("KUBESANDBOX_SECRET_KEY") or _stored_secret_key()
DEBUG = False
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("KUBESANDBOX_HOSTS", "").replace(",", " ").split(),
]
ROOM_ADDRESS = ""  # set by `serve --room`
SECURE_REFERRER_POLICY = "no-referrer"
# In memory, since a body may hold Secrets, which must not reach even a temporary file.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000

INSTALLED_APPS = [
    "sandbox",  # first, so that its runserver replaces that of staticfiles
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "api.pages.ContentSecurityPolicy",
    "api.pages.static_files",
]
if _chosen("KUBESANDBOX_HTTPS", "0", "1") == "1":
    # Behind a proxy that ends TLS. uvicorn takes the scheme from the proxies in FORWARDED_ALLOW_IPS.
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Joining the browsers' HSTS preload list is for the owner of the whole domain to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
    CSRF_COOKIE_SECURE = True
    MIDDLEWARE += [
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ]
ROOT_URLCONF = "sandbox.urls"
ASGI_APPLICATION = "sandbox.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
TIME_ZONE = "UTC"

_package = Path(__file__).resolve().parent
_in_checkout = not (_package / "_templates").is_dir()
_templates = _package.parent / "templates" if _in_checkout else _package / "_templates"
PAGE_DIR = _package.parent / "frontend" / "dist" if _in_checkout else _package / "_page"
TEMPLATES = [
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": [_templates], "APP_DIRS": True}
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PAGE_DIR]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_AUTOREFRESH = _in_checkout  # the page may be rebuilt under a running server
SERVESTATIC_MAX_AGE = 0  # the files' names carry no version, so browsers must ask
SERVESTATIC_ALLOW_ALL_ORIGINS = False

DATABASES: dict[str, Any] = {
    "default": {**dj_database_url.parse(DATABASE_URL)}
    if DATABASE_URL
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "sandboxes.sqlite3",
        "CONN_MAX_AGE": None,
        "TEST": {"NAME": DATA_DIR / "test.sqlite3"},  # a file, since tests write from several threads
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; "
            "PRAGMA wal_autocheckpoint=8000; PRAGMA cache_size=-32000",
        },
    }
}
if DATABASE_URL:
    if DATABASES["default"]["ENGINE"] != "django.db.backends.postgresql":
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Leave it unset for SQLite.")
    # Planning a query anew each time would double what PostgreSQL spends on a click.
    DATABASES["default"].setdefault("OPTIONS", {}).update(server_side_binding=True, prepare_threshold=2)
    DATABASES["default"]["OPTIONS"]["pool"] = {
        "min_size": 2,
        "max_size": 16,
        "timeout": 10,
        "check": check_connection,
        "reconnect_timeout": 2,
        "reconnect_failed": keep_trying,
    }

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_POOL = "threads"  # so that a worker's slices share its engines
CELERY_DB_REUSE_MAX = None if DATABASE_URL else 10_000  # opening SQLite costs more than most tasks do
INQUIRY_THREADS = 4  # of each worker
CELERY_WORKER_CONCURRENCY = INQUIRY_THREADS + 2  # two are always left for runs and playback
CHANNEL_LAYERS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker outlasts any outage
    # A request does not wait for a broker that is down. One retry replaces a stale connection.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 15}
    CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
    # The pub/sub layer takes one round trip for a hint, where the other takes five.
    _redis = {"address": REDIS_URL, "socket_timeout": 15}
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [_redis]}}
    }
else:
    CELERY_BROKER_TRANSPORT = "sandbox.broker:Transport"
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # a worker with a full quota would poll
    CHANNEL_LAYERS = {"default": {"BACKEND": "sandbox.channel_layer.Layer"}}

# How often whoever waits on a worker looks at the database. A worker in this process also wakes them.
WORKER_POLL_SECONDS = 0.02 if REDIS_URL else 1.0

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_THROTTLE_CLASSES": ["api.rest.throttles.RoomForMore"],
    "DEFAULT_PARSER_CLASSES": ["api.rest.wire.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["api.rest.wire.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "api.rest.errors.answer_error",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "kubesandbox",
    "DESCRIPTION": "Create a simulated Kubernetes cluster, act on it, let it run, and ask why.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": ["api.rest.schema.add_structs"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

METRICS_ADDRESS = _address("KUBESANDBOX_METRICS")
_log = _chosen("KUBESANDBOX_LOG", "text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "{asctime} {levelname} {message}", "style": "{"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "format": ["levelname", "name", "message"],
            "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
            "timestamp": "time",
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": [lambda record: bool(record.exc_info)]},  # the rest repeat a raw path
        "sandbox": {"level": "INFO" if _log == "json" else "WARNING"},
        "sandbox.celery": {"level": "INFO"},
        "psycopg.pool": {"level": "ERROR"},  # it warns of each connection, when the database is away
    },
}
