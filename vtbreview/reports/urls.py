from django.urls import path

from vtbreview.reports import api, views
from vtbreview.web.routing import Pages, Routes

pages: Pages = [path("dashboard/", views.dashboard, name="dashboard")]
routes: Routes = {"report": api.ReportViewSet}
