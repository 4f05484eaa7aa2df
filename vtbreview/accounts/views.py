from typing import Any

from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from vtbreview.accounts import services
from vtbreview.accounts.models import User

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignedInRequest(HttpRequest):
    user: User


class AccountForm(BaseUserCreationForm):
    """A name and a password, for a person who has had neither."""

    class Meta(BaseUserCreationForm.Meta):
        model = User

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if services.is_taken(name, apart_from=self.instance):
            raise self.instance.unique_error_message(User, ("username",))
        return name


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    lead = User.objects.filter(is_superuser=True).first()
    if lead and not lead.has_usable_password() and default_token_generator.check_token(lead, token):
        login(request, lead, BACKEND)
    if request.user.is_authenticated:
        return redirect("corpora")
    return render(request, "accounts/expired.html", status=410)


def account(request: SignedInRequest) -> HttpResponse:
    user, data = User.objects.get(pk=request.user.pk), request.POST or None
    form: Any = PasswordChangeForm(user, data) if user.has_usable_password() else AccountForm(data, instance=user)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return redirect("/account/?saved")
    for field in form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    return render(request, "accounts/account.html", {"form": form, "tokens": user.tokens.all()})


class ResetView(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login, post_reset_login_backend = True, BACKEND
    success_url = "/"

    @transaction.atomic
    def form_valid(self, form: Any) -> HttpResponse:
        """Whoever had the old password may have made a token with it."""
        form.user.tokens.all().delete()
        return super().form_valid(form)
