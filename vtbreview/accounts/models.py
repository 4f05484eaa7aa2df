import hashlib

from django.contrib.auth.models import AbstractUser
from django.db import models


def digest(secret: str) -> str:
    """Secrets are stored as digests, so that a backup lets nobody in."""
    return hashlib.sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    """`is_superuser` marks the first lead. It opens no corpus that they are not a member of."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
