from django.urls import path

from vtbreview.corpora import api_jobs, api_members, views
from vtbreview.web.routing import Pages, Routes

pages: Pages = [
    path("files/", views.files, name="files"),
    path("files/<int:pk>/", views.file, name="file"),
]
routes: Routes = {"jobs": api_jobs.JobViewSet, "invitations": api_members.InvitationViewSet}
