"""Work out every state of a corpus anew. A migration that changes what states mean leaves this job behind."""

from detection.messages import Message, _
from detection.treebank.brackets import parts
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections.models import Revision
from vtbreview.corrections.services.saving import update_statuses
from vtbreview.jobs.running import Run
from vtbreview.review.models import Obstacle, Proposal
from vtbreview.review.services import proposals, refreshing


def recount(run: Run) -> None:
    """No tree changes. A proposal that is taken to clash may turn out to have its change there already."""
    corpus = Corpus.objects.get(pk=run.job.subject)
    with run.writing():
        corpus.lock()
        update_statuses(Revision.objects.filter(change__corpus=corpus))
        clashing = Proposal.objects.filter(occurrence__corpus=corpus, obstacle=Obstacle.CLASH)
        for proposal in clashing.select_related("occurrence__sentence"):
            sentence = proposal.occurrence.sentence
            if parts(proposals.tree_now(proposal, sentence) or "") == parts(sentence.text):
                offered = proposal.verdicts.in_force().values_list("decision", flat=True).last()
                Proposal.objects.filter(pk=proposal.pk).update(obstacle=Obstacle.REDUNDANT, redundant_since=offered)
        refreshing.track(
            corpus, list(Sentence.objects.filter(file__corpus=corpus, version__gt=0).values_list("id", flat=True))
        )
        refreshing.refresh(corpus, corpus.occurrences.all())
        run.finish(Message(_("The states of the flags are up to date.")))
