"""How Kubernetes clients find a sandbox. The token is in no URL, where it would reach logs."""

from sandbox.engine.records import Json

PREFIX = "/k8s/"
USER = "kubesandbox"
TOKEN_EXTRA = "token"


def kubeconfig(address: str, sandbox_id: str, secret: str) -> Json:
    name = f"kubesandbox-{sandbox_id}"
    user: Json = {"token": secret}
    if not address.startswith("https://"):
        # Over plain HTTP client-go withholds a token, but not the extra fields of a user it impersonates.
        user |= {"as": USER, "as-user-extra": {TOKEN_EXTRA: [secret]}}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": {"server": f"{address.rstrip('/')}{PREFIX}{sandbox_id}"}}],
        "users": [{"name": name, "user": user}],
    }
