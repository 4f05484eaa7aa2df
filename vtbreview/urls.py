from django.conf import settings
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required, login_required
from django.urls import include, path
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from vtbreview.accounts import api as accounts_api
from vtbreview.accounts import views as accounts
from vtbreview.corpora import api as corpora_api
from vtbreview.corpora import urls as corpora_urls
from vtbreview.corpora import views as corpora
from vtbreview.corrections import urls as corrections_urls
from vtbreview.reports import urls as reports_urls
from vtbreview.review import urls as review_urls
from vtbreview.review.api.uploads import DemoViewSet, ImportViewSet
from vtbreview.review.views import overview
from vtbreview.scans import urls as scans_urls
from vtbreview.web.health import healthz

api = SimpleRouter(use_regex_path=False)
api.register("tokens", accounts_api.TokenViewSet)
api.register("demo", DemoViewSet, "demo")
api.register("imports", ImportViewSet, "import")
api.register("corpora", corpora_api.CorpusViewSet)
corpus_pages = []
for app in (corpora_urls, corrections_urls, scans_urls, review_urls, reports_urls):
    corpus_pages += app.pages
    for name, viewset in app.routes.items():
        api.register(f"corpora/<int:corpus_id>/{name}", viewset, name)

allow_inline_styles = csp_override({**settings.SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]})
swagger = allow_inline_styles(SpectacularSwaggerSplitView.as_view())

urlpatterns = [
    path("", overview.corpora, name="corpora"),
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
