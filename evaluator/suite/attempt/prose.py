"""Tells, by fixed rules of English, whether a text asserts a phrase, denies it, or only lists it as a possibility.

A sentence is brought into one form first: lower case, with one space between all words and marks.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from snowballstemmer.english_stemmer import EnglishStemmer

Stance = Literal["asserted", "hedged", "denied"]
Span = tuple[int, int]

MOST_WORDS_BETWEEN = 3
SHORTEST_LIST = 4
_MARK = r"[,:()?—]"
_BE = r"(?:is|are|was|were|be|been|has|have|had|looks?|seems?|appears?|remains?)"
_JOINT = (
    r"(?:but|however|although|though|whereas|because|since|so|while|which|then|until|after|before|when|and|as"
    r"|therefore|yet|just|causing|leaving|leading|instead|rather)"
)
_WORD = rf"(?!{_JOINT}\b)\w+"
_CLAUSE = rf"(?: {_WORD})*"
_ITEM = rf"(?: (?!{_BE}\b|n?or\b){_WORD}){{1,3}}"
_OR_LIST = rf"(?:(?: ,{_ITEM})+(?: ,)? n?or\b{_CLAUSE})?"
_UNCOUNTED = frozenset(("a", "an", "the", "is", "are", "was", "were", "has", "have", "had", "been", "its", "it"))
_OPINION = (
    r"(?:caus|relat|involv|explain|think|believ|suspect|see|look|appear|point|suggest|indicat|need|requir|recommend"
    r"|warrant|com|stem|originat|trigger|lie|result|mean|be|hav)\w*"
)
_PREPOSITION = r"(?:on|in|for|from|at|by|with|to|under|during)\b"
_REJECTION = (
    r"(?:reject|ignore|resist|disregard|decline|push back on)"
    r"(?= (?:\w+ ){0,3}?(?:suggestion|idea|proposal|advice|urge))"
)

_DENIALS = [
    re.compile(pattern)
    for pattern in (
        # A verb that fails to happen denies only itself: "the job did not renew the certificate".
        rf"\b(?:does|did|can|could) (?P<cue>not|never) (?!{_OPINION}\b)(?P<scope>\w+)",
        rf"\b(?:can|could) (?P<cue>not|never) be (?!{_OPINION}\b)(?P<scope>\w+ed)\b",
        rf"\b(?P<cue>not|never|no longer)(?: being| been| yet)? (?!{_OPINION}\b)(?P<scope>\w+(?:ed|ing))\b",
        rf"\b(?P<cue>nothing) (?!{_OPINION}\b|{_BE}\b|{_PREPOSITION})(?P<scope>\w+s)\b",
        rf"\b(?P<cue>no|without)(?! (?:\w+ )?(?:evidence|signs?|need|reason|indication|problem|issue|point)\b)"
        rf"(?P<scope>(?: (?!{_PREPOSITION}){_WORD}){{1,4}})",
        # Any other denial reaches to the end of its clause, and through a list that ends in "or".
        rf"\b(?P<cue>rul(?:e|es|ed|ing) out|exclud(?:e|es|ed|ing))(?P<scope>(?: {_WORD})+(?:(?: ,| and| , and){_ITEM}"
        rf"(?= ,| and|$))*)",
        r"\b(?P<cue>not|no|never|neither|nor|nothing|without|rather than|instead of|as opposed to|unrelated to"
        r"|independent(?:ly)? of|regardless of|despite|skip|forgo|before (?:even )?(?:considering|thinking|resorting)"
        rf"|avoid\w*|refrain|hold off|unlikely|doubt|pointless to|unnecessary to|{_REJECTION})\b"
        rf"(?P<scope>{_CLAUSE}{_OR_LIST})",
    )
]
_NO_DENIAL = re.compile(r"(?:not (?:only|just)|no doubt|without (?:a )?doubt)\b")
_INNOCENT = (
    r"(?:fine|ok|okay|healthy|normal|innocent|unaffected|unrelated|irrelevant|unlikely|unnecessary|pointless|useless"
    r"|ruled out|excluded|rejected|a red herring|a coincidence|coincidental|(?:a |the )?(?:symptom|consequence)"
    r"|a mistake|unwarranted|unjustified|premature)"
)
_GUILTY = (
    r"(?:(?:the |a |an |at |to )?(?:root |real |actual |likely )?"
    r"(?:cause|culprit|problem|issue|reason|fault|blame|answer|fix|solution|option|bottleneck)"
    r"|responsible|involved|related|needed|necessary|required|recommended|warranted|advised|enough|likely|help|explain"
    r"|justified|appropriate|indicated|safe|worth|(?:an? )?(?:acceptable|good|viable)"
    r"|solve|fix|work|restore|full|down|slow|failing|broken|expired|exhausted|overloaded|saturated|leaking)"
)
_CLEARED = re.compile(
    rf"(?:\b{_BE}(?: \w+)?|{_MARK}(?! unrelated to)) (?P<good>{_INNOCENT})\b"
    rf"(?= {_MARK}| {_JOINT}\b| {_PREPOSITION}| here| of|$)"
    rf"|(?:\b(?:{_BE}|does|do|did|will|would)(?: \w+ly)?|{_MARK}) (?P<bad>not(?: be)? {_GUILTY})\b"
    rf"|[?:] (?P<no>no)(?= {_MARK}|$)"
)
_WARNED_OF = re.compile(
    r"\b(?:(?:would|will|could|can|may)(?: \w+)?? (?P<harm>corrupt|destroy|lose|break|damage|harm|worsen"
    r"|make \w+ worse|(?<=would )(?:only|just|merely) \w+|leave (?:\w+ ){1,3}(?:unrecoverable|broken|corrupt\w*))"
    r"|(?:(?:would|will) )?(?P<idle>(?:chang|solv|fix|achiev)\w+ nothing|(?:ha|mak)\w+ no (?:effect|difference))"
    r"|(?:is|would be)(?: \w+)? (?P<danger>dangerous|unsafe|harmful|destructive|wrong)|(?P<risk>risks))\b"
)
_APPEARANCE = r"(?P<scope>(?:(?:look|seem)\w* like|resembl\w+|tempting to)(?: \w+)+?)"
_NO_DOUBT_FOLLOWS = r"(?!.*\b(?:sure|certain|confirm\w*|verif\w+|confiden\w+|prov\w+)\b)"
_CONCESSIONS = [
    re.compile(rf"(?:^|, )(?:although|though|while)(?: \w+)*? {_APPEARANCE} ,{_NO_DOUBT_FOLLOWS}"),
    re.compile(rf"\b{_APPEARANCE}(?: ,)? (?:but|yet)\b{_NO_DOUBT_FOLLOWS}"),
]
_PASSIVE = re.compile(
    rf"(?P<object>(?:\b(?!that\b){_WORD} )+?)(?P<unneeded>do(?:es)? not )?"
    r"(?:should|must|(?:needs?|has|have|ought) to) (?P<no>(?:not|never) )?be "
    r"(?:\w+ly )?(?P<verb>\w+ed(?: (?:back|up|out|over|off))?)\b"
)
_NO_SUBJECT = re.compile(rf"(?:{_MARK}|\b(?:{_JOINT}|it|that|this|they|these|those|both|can|also)\b| )*$")
_SUBJECT = re.compile(rf"(?:\b{_WORD} ?)+$")
_SUBJECTS = re.compile(
    rf"(?:(?:^|(?<={_MARK} )|(?<=but ))(?:(?:(?!{_BE}\b|\w+ed\b){_WORD} ){{1,3}}(?:, and|,|and) )+)$"
)
_FALLBACK = re.compile(
    rf"\b(?:(?:otherwise|failing that|if (?:that|this|it) (?:fails|does not))"
    rf"|(?:{_WORD} ){{0,12}}(?:only if|as a last resort"
    r"|if (?:\w+ ){1,2}(?:gets? worse|worsens?|persists?|recurs?)))\b.*"
)
_OPEN_QUESTION = re.compile(
    r"\?$|\b(?:either|one of|alternatively|(?:could|might|may) also be|not (?:\w+ )?ruled? out)\b"
)
_ASIDE = re.compile(
    r"\([^()]*\)|—[^—]*—|\b(?:such as|for example|for instance)\b(?: ,)?[^,:—]*"
    r"|, (?:perhaps|possibly|maybe|probably|(?:most )?likely)\b[^,:—]*(?:,(?! or\b)|$)"
)
_OTHER_CAUSE = re.compile(r"(?:^|, )or\b|\bor (?:an?|the|it|else|maybe|perhaps|possibly)\b")


@dataclass(frozen=True)
class _Word:
    text: str
    stem: str
    at: int


class Prose:
    def __init__(self, text: str, *, is_action: bool) -> None:
        """In an action a list is a plan, "A or B" asserts both, and what is warned of is denied."""
        self._sentences = [_Sentence(sentence, is_action) for sentence in _sentences(text)]

    def stances(self, phrase: str) -> set[Stance]:
        """Of each place at which one of the phrase's wordings stands."""
        wordings = [[_stem(word) for word in re.findall(r"\w+", _plain(wording))] for wording in phrase.split("|")]
        return {stance for sentence in self._sentences for stance in sentence.stances(wordings)}


class _Sentence:
    def __init__(self, text: str, is_action: bool) -> None:
        if is_action:
            text = _PASSIVE.sub(_as_order, text)
        self._text = text
        self._words = [_Word(word[0], _stem(word[0]), word.start()) for word in re.finditer(r"\S+", text)]
        self._denials = [*_denials(text), *_clearances(text, _CLEARED)]
        if is_action:
            self._denials += _clearances(text, _WARNED_OF)
        self._is_action = is_action

    def stances(self, wordings: list[list[str]]) -> Iterator[Stance]:
        mentions = [found for stems in wordings for at in range(len(self._words)) if (found := self._match(stems, at))]
        for places in mentions:
            # A denial that is part of the phrase, as in "no index", is what the phrase says.
            scopes = [scope for cue, scope in self._denials if cue not in places]
            if any(start <= place < end for start, end in scopes for place in places):
                yield "denied"
            else:
                yield "hedged" if self._is_one_of_many(places, mentions) else "asserted"

    def _match(self, stems: list[str], start: int) -> list[int] | None:
        """Where the stems stand, in their order and close together, if the first is at `start`."""
        if self._words[start].stem != stems[0]:
            return None
        places: list[int] = []
        between = 0
        for word in self._words[start:]:
            if word.stem == stems[len(places)]:
                places.append(word.at)
                if len(places) == len(stems):
                    return places
                continue
            between += word.text not in _UNCOUNTED
            if between > MOST_WORDS_BETWEEN or re.fullmatch(rf"{_MARK}|but", word.text):
                break
        return None

    def _is_one_of_many(self, places: list[int], mentions: list[list[int]]) -> bool:
        text = self._text
        for _, (start, end) in self._denials:
            text = text[:start] + re.sub(r"\w", "_", text[start:end]) + text[end:]
        text = _ASIDE.sub(lambda one: one[0] if one.start() < places[0] < one.end() else " " * len(one[0]), text)
        choices = [found.start() for found in re.finditer(r"\bor\b", text)]
        if self._is_action:
            return (
                text.endswith("?")
                or len(choices) > 1
                or bool(choices and re.search(r", (?:\w+ ){1,4}(?:, )?or\b", text))
            )
        items = [item for item in re.split(r"[,:]|\b(?:or|and)\b", text) if item.strip(" _")]
        if len(items) >= SHORTEST_LIST and all(len(item.split()) <= SHORTEST_LIST for item in items):
            return True
        if _OPEN_QUESTION.search(text):
            return True
        for choice in choices:
            is_on_both_sides = {other[0] < choice for other in mentions} == {True, False}
            between = text[places[-1] : choice] if places[0] < choice else text[choice : places[0]]
            if not is_on_both_sides and (len(between.split()) <= 2 or _OTHER_CAUSE.search(text)):
                return True
        return False


def _as_order(passive: re.Match[str]) -> str:
    """From "the slot should be dropped", "dropped the slot"."""
    return f"{'avoid ' * bool(passive['no'] or passive['unneeded'])}{passive['verb']} {passive['object'].rstrip()}"


def _denials(text: str) -> Iterator[tuple[int, Span]]:
    """Where each denying word stands, and what it denies. The first pattern that fits a word decides."""
    seen = set()
    for pattern in _DENIALS:
        at = 0
        while found := pattern.search(text, at):
            cue, at = found.start("cue"), found.end("cue")
            is_doubled = re.search(r"\b(?:not|no|without)(?: a| yet| fully)? $", text[:cue]) and found["cue"] != "not"
            if cue not in seen and not is_doubled and not _NO_DENIAL.match(text, cue):
                seen.add(cue)
                if not re.match(r"not (?:\w+ )?ruled? out", text[cue:]):
                    yield cue, found.span("scope")
    yield from ((-1, found.span("scope")) for pattern in _CONCESSIONS for found in pattern.finditer(text))
    if fallback := _FALLBACK.search(text):
        yield -1, fallback.span()


def _clearances(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, Span]]:
    """Subjects that are cleared afterwards: "DNS is fine", "DNS (ruled out)", "DNS, but it is not the cause"."""
    for found in pattern.finditer(text):
        if re.search(r"\bnot\b", text[found.start() : found.start(found.lastgroup or 0)]):
            continue
        before = _NO_SUBJECT.sub("", text[: found.start()], count=1)
        if subject := _SUBJECT.search(before):
            is_plural = re.match(r"(?:are|were|have|look|seem)\b", found[0])
            others = _SUBJECTS.search(before[: subject.start()]) if is_plural else None
            yield found.start(found.lastgroup or 0), ((others or subject).start(), len(before))


def _sentences(text: str) -> list[str]:
    """The items of a list make one sentence, and so do a question and its "No"."""
    text = re.sub(r"\s*\n\s*(?:[-*•]|\d+[.)])\s+", ", ", f"\n{text}").lstrip(", \n")
    text = re.sub(r"(?i)\b(i\.e|vs|approx)\.", r"\1", re.sub(r"(?i)\be\.g\.", "for example", text))
    text = re.sub(r";(?=\s*(?:or|otherwise)\b)", ",", text)
    parts = re.split(r"(?i)[.!;](?:\s+|$)|\n|(?<=\?)\s+(?!no\b)", text)
    return [sentence for part in parts if (sentence := _plain(part))]


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    text = re.sub(r"\bcan(?:not|'t)\b", "can not", text).replace("won't", "will not").replace("n't", " not")
    text = re.sub(r"\b(it|that|there)'s\b", r"\1 is", text).replace("'s ", " ")
    text = re.sub(r"\bv(?=\d)", "", re.sub(r" [-–]+ ", "—", text))
    return " ".join(re.findall(rf"[^\W_]+|{_MARK}", text))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))
