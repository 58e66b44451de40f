from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from api.console.views import Console, ConsoleCompletions
from api.kube.kubeconfig import Kubeconfig
from api.rest import changes, files, fixes, history, inquiries, lessons, reads

_sandbox = [
    path("", reads.Info.as_view()),
    path("actions/", changes.Actions.as_view()),
    path("files/", files.Files.as_view()),
    path("nodes/", files.Nodes.as_view()),
    path("export/", files.Export.as_view()),
    path("run/", changes.Runs.as_view()),
    path("runs/<int:run_id>/", changes.OneRun.as_view()),
    path("playback/", changes.Playing.as_view()),
    path("fork/", changes.Fork.as_view()),
    path("advice/", inquiries.Advise.as_view()),
    path("ask/", inquiries.Ask.as_view()),
    path("inquiries/<int:inquiry_id>/", inquiries.OneInquiry.as_view()),
    path("preview/", fixes.Previewing.as_view()),
    path("fix/", fixes.Fixing.as_view()),
    path("history/", history.Moments.as_view()),
    path("rewind/", history.Rewind.as_view()),
    path("undo/", history.Undo.as_view()),
    path("compare/", history.Compare.as_view()),
    path("objects/", reads.Objects.as_view()),
    path("yaml/", reads.Yaml.as_view()),
    path("picture/", reads.Drawing.as_view()),
    path("events/", reads.Events.as_view()),
    path("pods/<str:namespace>/<str:name>/explain/", reads.Explain.as_view()),
    path("expect/", reads.Expect.as_view()),
    path("kubeconfig/", Kubeconfig.as_view()),
    path("console/", Console.as_view()),
    path("console/completions/", ConsoleCompletions.as_view()),
]
urlpatterns = [
    path("sandboxes/", changes.Sandboxes.as_view()),
    path("sandboxes/<slug:id>/", include(_sandbox)),
    path("lessons/", lessons.Lessons.as_view()),
    path("lessons/<slug:slug>/", lessons.LessonScenario.as_view()),
    path("lessons/<slug:slug>/text/", lessons.LessonText.as_view()),
    path("scenarios/", lessons.Scenarios.as_view()),
    path("scenarios/schema/", files.ScenarioSchema.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="schema", template_name="api_docs.html")),
]
