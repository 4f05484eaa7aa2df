"""Parse a tgrep pattern."""

import math
import re
from dataclasses import dataclass

import regex

from detection import limits
from detection.messages import Located, _

TOKEN = re.compile(
    r"""\s*+(?:(?P<text>(?:i@)?"(?:[^"\\]|\\.)*+")|(?P<regex>(?:i@)?/(?:[^/\\]|\\.)*+/)"""
    r"""|(?P<relation>[$%,.<>][%,.<>0-9':-]*+)|(?P<name>[^\]\[\s;:.,&|<>()$!@%'^="/][^\]\[\s;:.,&|<>()$!@%'^=]*+)"""
    r"""|(?P<mark>\S)|(?P<end>$))"""
)
RELATION = re.compile(r"[<>](?:[,':]|-?[1-9]\d{0,3}|-)?|(?:<<|>>)[,':]?|<<1|\.\.?|,,?|[$%](?:\.\.?|,,?)?")
NESTING = 40
REPEATS = 20_000


@dataclass(frozen=True)
class Name:
    text: str | None  # None is any node
    any_case: bool = False


@dataclass(frozen=True)
class Regex:
    compiled: regex.Pattern[str]


@dataclass(frozen=True)
class Related:
    relation: str
    other: Pattern


@dataclass(frozen=True)
class Not:
    part: Pattern


@dataclass(frozen=True)
class All:
    parts: tuple[Pattern, ...]


@dataclass(frozen=True)
class Either:
    parts: tuple[Pattern, ...]


Pattern = Name | Regex | Related | Not | All | Either


def escaped(text: str) -> str:
    """Return text as it stands inside a /regex/."""
    return re.escape(text).replace("/", r"\/")


def quoted(text: str, *, always: bool = False) -> str:
    """Return the pattern that matches exactly this label or word."""
    plain = not always and re.fullmatch(r"[^\W_][\w-]*", text)
    return text if plain else '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def parse_pattern(source: str) -> Pattern:
    if len(source) > limits.PATTERN_LENGTH:
        raise Located(0, _("The pattern is longer than the limit of {limit} characters."), limit=limits.PATTERN_LENGTH)
    parser = _Parser(source)
    alternatives = [parser.expression()]
    while parser.take(";") and parser.kind != "end":
        alternatives.append(parser.expression())
    if parser.kind != "end":
        raise parser.error(_("Character {at}: expected a relation, such as <, but found “{found}”."))
    return Either(tuple(alternatives))


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.end, self.depth = source, 0, 0
        self.advance()

    def advance(self) -> None:
        token = TOKEN.match(self.source, self.end)
        assert token and token.lastgroup
        self.kind, self.text = token.lastgroup, token[token.lastgroup]
        self.start, self.end = token.span(token.lastgroup)

    def take(self, mark: str) -> bool:
        if found := self.kind == "mark" and self.text == mark:
            self.advance()
        return found

    def error(self, template: str, found: str = "") -> Located:
        if self.kind == "end":
            template = _("Character {at}: the pattern ends too soon.")
        elif self.text in ("=", "@", ":"):
            template = _("Character {at}: node names and macros are not supported. Put a label with {found} in quotes.")
        return Located(self.start, template, at=self.start + 1, found=found or self.text)

    def expression(self) -> Pattern:
        node = self.node()
        return All((node, self.relations())) if self.at_relation() else node

    def at_relation(self) -> bool:
        return self.kind == "relation" or (self.kind == "mark" and self.text in "![")

    def bracketed(self, closer: str) -> Pattern:
        self.depth += 1
        if self.depth > NESTING:
            raise self.error(_("Character {at}: the brackets are nested too deeply."))
        inside = self.expression() if closer == ")" else self.relations()
        if not self.take(closer):
            raise self.error(_("Character {at}: expected a closing bracket, but found “{found}”."))
        self.depth -= 1
        return inside

    def node(self) -> Pattern:
        if self.take("("):
            return self.bracketed(")")
        self.take("'")
        names = [self.name()]
        while self.text == "|" and not re.match(r"\s*[$%,.<>!\[]", self.source[self.end :]):
            self.advance()
            names.append(self.name())
        return Either(tuple(names))

    def name(self) -> Pattern:
        any_case, inner = self.text.startswith("i@"), self.text.removeprefix("i@")[1:-1]
        found: Pattern
        if self.kind == "name":
            found = Name(None if self.text in ("*", "__") else self.text)
        elif self.kind == "text":
            found = Name(re.sub(r'\\(["\\])', r"\1", inner), any_case)
        elif self.kind == "regex":
            found = self.regex(inner, any_case)
        else:
            raise self.error(_("Character {at}: expected a label, a word or a /regex/, but found “{found}”."))
        self.advance()
        return found

    def regex(self, source: str, any_case: bool) -> Regex:
        template = _("Character {at}: this regular expression cannot be used: {found}.")
        # The compiler unrolls counted repeats, so nested ones could fill the memory.
        counts = [re.sub(r"\D", "", count) for count in re.findall(r"\{([^,}]*)", source)]
        if math.prod(max(1, int(count or 1)) for count in counts) > REPEATS or re.search(
            r"\(\?(R|[-+]?\d|&|P[>&])", source
        ):
            raise self.error(_("Character {at}: this regular expression repeats too much."))
        try:
            return Regex(regex.compile(source, regex.IGNORECASE if any_case else 0))
        except Exception as error:  # the compiler raises many kinds
            raise self.error(template, str(error) or "?") from None

    def relations(self) -> Pattern:
        alternatives = []
        while True:
            parts = [self.relation()]
            while self.take("&") or self.at_relation():
                parts.append(self.relation())
            alternatives.append(All(tuple(parts)))
            if not self.take("|"):
                return Either(tuple(alternatives))

    def relation(self) -> Pattern:
        negated = self.take("!")
        found: Pattern
        if self.take("["):
            found = self.bracketed("]")
        elif self.kind == "relation" and RELATION.fullmatch(self.text):
            relation = self.text.replace("%", "$")
            self.advance()
            found = Related(relation, self.node())
        else:
            raise self.error(_("Character {at}: expected a relation, such as <, but found “{found}”."))
        return Not(found) if negated else found
