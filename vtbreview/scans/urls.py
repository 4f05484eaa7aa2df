from django.urls import path

from vtbreview.scans import api, api_tagset, views
from vtbreview.web.routing import Pages, Routes

pages: Pages = [path("tagset/", views.tagset_page, name="tagset")]
routes: Routes = {"scans": api.ScanViewSet, "tagset": api_tagset.TagsetViewSet}
