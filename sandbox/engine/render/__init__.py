"""Records as the Kubernetes API would return them. Nothing is rendered until someone reads it."""

from sandbox.engine.render.events import render_events
from sandbox.engine.render.pods import render_pod
from sandbox.engine.render.resources import render_resource

__all__ = ["render_events", "render_pod", "render_resource"]
