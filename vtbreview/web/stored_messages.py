"""Messages that only version 0.1.0 wrote. Its databases still hold them, so they stay in the translation catalogue."""

from detection.messages import _

TEMPLATES = (
    _("Under {mother}, {label} ends {low} {low_times}, and follows it as a sister {high_times}."),
    _("Under {mother}, the corpus has {usual} {usual_times}, but {found} {times}."),
    _("No bracketed trees were found. Files read: {names}."),
    _("Attach it one level higher"),
    _("Attach it to the phrase before it"),
    _("Wrap it in {usual}"),
    _("Unwrap {found}"),
    _("Sentences corrected: {n}."),
    _("Files stored: {files}. New sentences: {sentences}. Files already here: {same}.{replaced}"),
    _(" Older versions replaced: {files}. Conflicts with corrections: {clashes}."),
    _("{name} is not a known encoding. Try utf-8, windows-1258 or utf-16."),
    _(
        "{file}, line {line}: this is not {encoding} text. Name the file's encoding (such as windows-1258 or "
        "utf-16) in the upload form or with --encoding, or save it as UTF-8."
    ),
)
