from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("api.rest.urls")),
    path("", include("api.pages")),
]
handler404 = "api.rest.errors.no_such_path"
