"""The REST call that hands over a kubeconfig."""

from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.access import SandboxView
from api.rest.schema import described
from sandbox.kubeconfig import kubeconfig

_KUBECONFIG = {"type": "object", "description": "Save it as a file.", "additionalProperties": True}


class Kubeconfig(SandboxView):
    @described("getKubeconfig", _KUBECONFIG)
    def get(self, request: Request, id: str) -> Response:
        """A kubeconfig for the sandbox's Kubernetes API, which can do what the caller's token can."""
        secret = request.headers["Authorization"].partition(" ")[2].strip()
        return Response(kubeconfig(request.build_absolute_uri("/"), id, secret))
