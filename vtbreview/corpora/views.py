from django.core.paginator import Paginator

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus


@corpus_page("corpora/files.html")
def files(request: SignedInRequest, corpus: Corpus) -> Context:
    return {"page": Paginator(corpus.files, 200).get_page(request.GET.get("page"))}
