from django.urls import path

from vtbreview.corrections import api, views
from vtbreview.web.routing import Pages, Routes

pages: Pages = [
    path("history/", views.history, name="history"),
    path("history/<int:pk>/", views.change, name="change"),
    path("conflicts/", views.conflicts, name="conflicts"),
]
routes: Routes = {"conflicts": api.ConflictViewSet, "export": api.ExportViewSet}
