from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from vtbreview.accounts import api as accounts_api
from vtbreview.accounts import views as accounts
from vtbreview.corpora import api as corpora_api
from vtbreview.corpora import views as corpora
from vtbreview.review import api as review_api
from vtbreview.review import api_corrections, views_search
from vtbreview.review import views as review
from vtbreview.web.health import healthz

api = SimpleRouter(use_regex_path=False)
api.register("tokens", accounts_api.TokenViewSet)
api.register("demo", review_api.DemoViewSet, "demo")
api.register("corpora", corpora_api.CorpusViewSet)
for name, viewset in {
    "uploads": review_api.UploadViewSet,
    "jobs": corpora_api.JobViewSet,
    "files": corpora_api.FileViewSet,
    "sentences": api_corrections.SentenceViewSet,
    "changes": api_corrections.ChangeViewSet,
    "search": api_corrections.SearchViewSet,
    "fixes": api_corrections.FixViewSet,
    "checks": api_corrections.CheckViewSet,
    "export": corpora_api.ExportViewSet,
    "scans": review_api.ScanViewSet,
    "flags": review_api.FlagViewSet,
    "occurrences": review_api.OccurrenceViewSet,
    "queue": review_api.QueueViewSet,
    "verdicts": review_api.VerdictViewSet,
}.items():
    api.register(f"corpora/<int:corpus_id>/{name}", viewset, name)

corpus_pages = [
    path("", review.overview, name="overview"),
    path("review/", review.triage, name="triage"),
    path("files/", corpora.files, name="files"),
    path("files/<int:pk>/", corpora.file, name="file"),
    path("sentences/<int:pk>/", corpora.sentence, name="sentence"),
    path("history/", corpora.history, name="history"),
    path("history/<int:pk>/", corpora.change, name="change"),
    path("search/", views_search.search, name="search"),
]

urlpatterns = [
    path("", review.corpora, name="corpora"),
    path("corpora/<int:corpus_id>/", include(corpus_pages)),
    path("account/", accounts.account, name="account"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("language/", login_not_required(set_language), name="language"),
    path("translations.js", JavaScriptCatalog.as_view(), name="translations"),
    path("healthz", healthz, name="healthz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/", include(api.urls)),
]
