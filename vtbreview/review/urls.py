from django.urls import path

from vtbreview.review.api import corrections, fixes, flags, team, uploads, verdicts
from vtbreview.review.views import desk, overview, search
from vtbreview.review.views import fixes as fix_pages
from vtbreview.review.views import team as team_pages
from vtbreview.web.routing import Pages, Routes

pages: Pages = [
    path("", overview.overview, name="overview"),
    path("review/", desk.triage, name="triage"),
    path("sentences/<int:pk>/", desk.sentence, name="sentence"),
    path("search/", search.search, name="search"),
    path("fixes/<int:pk>/", fix_pages.fix, name="preview"),
    path("adjudication/", team_pages.adjudication, name="adjudication"),
    path("questions/", team_pages.questions, name="questions"),
    path("team/", team_pages.team, name="team"),
]
routes: Routes = {
    "uploads": uploads.UploadViewSet,
    "files": uploads.FileViewSet,
    "sentences": corrections.SentenceViewSet,
    "changes": corrections.ChangeViewSet,
    "search": fixes.SearchViewSet,
    "previews": fixes.PreviewViewSet,
    "fixes": fixes.FixViewSet,
    "flags": flags.FlagViewSet,
    "occurrences": flags.OccurrenceViewSet,
    "queue": flags.QueueViewSet,
    "verdicts": verdicts.VerdictViewSet,
    "notes": verdicts.NoteViewSet,
    "members": team.MemberViewSet,
    "assignments": team.AssignmentViewSet,
    "samples": team.SampleViewSet,
    "checks": team.CheckViewSet,
}
