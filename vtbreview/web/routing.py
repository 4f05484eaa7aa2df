"""Each app's `urls` lists its pages and its API below a corpus. The project's `urls` puts them together."""

from django.urls import URLPattern
from rest_framework.viewsets import GenericViewSet

Pages = list[URLPattern]
Routes = dict[str, type[GenericViewSet]]
