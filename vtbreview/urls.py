from csp.decorators import csp_update
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required, login_required
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from vtbreview.accounts import api as accounts_api
from vtbreview.accounts import views as accounts
from vtbreview.corpora import api as corpora_api
from vtbreview.corpora import api_members
from vtbreview.corpora import views as corpora
from vtbreview.reports import api as reports_api
from vtbreview.reports import views as reports
from vtbreview.review import api as review_api
from vtbreview.review import api_corrections, api_team, views_search, views_team
from vtbreview.review import views as review
from vtbreview.web.health import healthz

api = SimpleRouter(use_regex_path=False)
api.register("tokens", accounts_api.TokenViewSet)
api.register("demo", review_api.DemoViewSet, "demo")
api.register("corpora", corpora_api.CorpusViewSet)
for name, viewset in {
    "uploads": review_api.UploadViewSet,
    "jobs": corpora_api.JobViewSet,
    "files": review_api.FileViewSet,
    "sentences": api_corrections.SentenceViewSet,
    "changes": api_corrections.ChangeViewSet,
    "search": api_corrections.SearchViewSet,
    "fixes": api_corrections.FixViewSet,
    "checks": api_corrections.CheckViewSet,
    "conflicts": corpora_api.ClashViewSet,
    "export": corpora_api.ExportViewSet,
    "scans": review_api.ScanViewSet,
    "flags": review_api.FlagViewSet,
    "occurrences": review_api.OccurrenceViewSet,
    "queue": review_api.QueueViewSet,
    "verdicts": review_api.VerdictViewSet,
    "notes": api_team.NoteViewSet,
    "assignments": api_team.AssignmentViewSet,
    "samples": api_team.SampleViewSet,
    "members": api_members.MemberViewSet,
    "invitations": api_members.InvitationViewSet,
    "report": reports_api.ReportViewSet,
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
    path("conflicts/", corpora.conflicts, name="conflicts"),
    path("search/", views_search.search, name="search"),
    path("adjudication/", views_team.adjudication, name="adjudication"),
    path("questions/", views_team.questions, name="questions"),
    path("team/", views_team.team, name="team"),
    path("dashboard/", reports.dashboard, name="dashboard"),
]
swagger = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(SpectacularSwaggerSplitView.as_view())

urlpatterns = [
    path("", review.corpora, name="corpora"),
    path("corpora/<int:corpus_id>/", include(corpus_pages)),
    path("account/", accounts.account, name="account"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("join/<str:key>/", corpora.join, name="join"),
    path("reset/<uidb64>/<token>/", accounts.ResetView.as_view(), name="reset"),
    path("language/", login_not_required(set_language), name="language"),
    path("translations.js", JavaScriptCatalog.as_view(), name="translations"),
    path("healthz", healthz, name="healthz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", login_required(swagger), name="api-docs"),
    path("api/", include(api.urls)),
]
