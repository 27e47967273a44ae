"""Beginning a study, or picking it up again with the same settings."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import neuroevo
from arena import RULES_VERSION, Bot, InputError, flattened
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot, load_team
from neuroevo.config.copies import Copies
from neuroevo.config.match_settings import read_match
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.origins import check_against_rules
from neuroevo.evaluation.comparison import named_apart
from neuroevo.storage import migrations
from neuroevo.storage.catalog import find, load_named, stored_in
from neuroevo.storage.documents import Document
from neuroevo.storage.locks import LOCK_FILE, claimed
from neuroevo.storage.outputs import check_empty, check_unlinked, write_text, write_toml
from neuroevo.storage.text import read_bytes, read_text
from neuroevo.study.folder import Manifest, StudyFolder
from neuroevo.study.protocol import FORMAT, TAKEN_IDS, Protocol

DEFAULT_PROTOCOL = "paper"
LONGEST_CONSENT = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Study:
    """A protocol with its names resolved."""

    protocol: Protocol
    consent: str  # empty for a pilot
    bots: tuple[Bot, ...]
    tutor: Bot
    spec: MatchSpec  # of a round


def read_study(
    folder: StudyFolder,
    names: Sequence[str],
    protocol: str | None,
    changes: Sequence[str],
    consent: Path | None,
) -> Study:
    """What is not given comes from the folder, if there is one. Once anyone has enrolled, it is fixed."""
    bots = named_apart(load_team("BOT", names))
    begun = folder.exists and _stored(folder)
    source = (
        folder.protocol_file if begun and not protocol else find("protocol", protocol or DEFAULT_PROTOCOL)
    )
    text = _read_consent(consent) if consent else begun.consent if begun else ""
    study = _resolve(source, changes, bots, text)
    if begun and folder.manifest().enrolled:
        _check_same(folder, begun, study)
        study = begun
    elif not begun:
        check_empty(folder.path)
    study.spec.check(study.bots)
    has_tutor = study.protocol.tutorial_seconds and not study.spec.mode.has_horde
    if has_tutor and study.tutor not in study.spec.opponents:
        check_against_rules([study.tutor], study.spec.rules)
    study.spec.warn_of_unsuited(study.bots)
    if study.protocol.orders and (deaf := [bot.name for bot in study.bots if not bot.heeded_orders]):
        advice = "Participants are told so. For rules that do, see `neuroevo bots obedient`."
        log.warning("Nothing heeds orders in %s. %s", ", ".join(deaf), advice)
    if not study.consent:
        log.warning("There is no %s, so this study is marked as a pilot.", Argument("consent", "FILE"))
    return study


@contextmanager
def opened(folder: StudyFolder, study: Study) -> Iterator[None]:
    """Make the folder if it is new, and keep any other server out of it."""
    folder.path.mkdir(parents=True, exist_ok=True)
    written = [folder.path / name for name in (LOCK_FILE, "bots", "maps", "participants", "recordings")]
    check_unlinked(folder.path, *written, *folder.path.glob("recordings/*.orders"))
    with claimed(folder.path):
        if not (folder.exists and folder.manifest().enrolled):
            _found(folder, study)
        yield


def _found(folder: StudyFolder, study: Study) -> None:
    copies = Copies(folder.path)
    first, second = study.bots
    files = copies.bot(first), copies.bot(second)
    names = {
        "format": FORMAT,
        "map": copies.map(study.spec.maps[0]),
        "tutorial_opponent": copies.bot(study.tutor),
        "opponents": tuple(map(copies.bot, study.spec.opponents)),
    }
    protocol = study.protocol.model_copy(update=names)
    write_toml(folder.protocol_file, protocol.model_dump(mode="json", exclude_none=True))
    if study.consent:
        write_text(folder.consent_file, study.consent + "\n")
    # The manifest goes last: it is what makes the folder a study.
    folder.write_manifest(
        Manifest(
            version=neuroevo.__version__,
            rules_version=RULES_VERSION,
            bots=(first.name, second.name),
            bot_files=files,
            pilot=not study.consent,
        )
    )


def _read_consent(path: Path) -> str:
    if read_bytes(path).startswith((rb"{\rtf", b"%PDF", b"PK\x03\x04", b"\xd0\xcf")):
        raise InputError(f"{path}: is a formatted document. Save it as plain text, such as consent.txt.")
    text = read_text(path).strip()
    if not 0 < len(text) <= LONGEST_CONSENT:
        raise InputError(
            f"{path}: a consent text has 1 to {LONGEST_CONSENT:,} characters, not {len(text):,}."
        )
    return text


def _stored(folder: StudyFolder) -> Study:
    manifest = folder.manifest()
    if manifest.enrolled and manifest.rules_version != RULES_VERSION:
        raise InputError(
            f"{folder.path}: began under other rules, so new rounds would not compare with those played. "
            f"Finish it with neuroevo {manifest.version}. `study analyse` reads it as it is."
        )
    files = zip(manifest.bots, manifest.bot_files, strict=True)
    with stored_in(folder.path):
        bots = tuple(replace(load_bot(file, folder.path), name=name) for name, file in files)
    consent = "" if manifest.pilot else _read_consent(folder.consent_file)
    return _resolve(folder.protocol_file, (), bots, consent)


def _resolve(source: Path, changes: Sequence[str], bots: tuple[Bot, ...], consent: str) -> Study:
    home = StudyFolder(source.parent)
    stored = home.exists and source == home.protocol_file
    document = migrations.protocol(Document.from_toml(source)).with_settings(changes)
    standard = Document.from_toml(find("protocol", DEFAULT_PROTOCOL))
    chosen = document.typed_keys if document.source == standard.source else set(document.data)
    document = replace(document, data=standard.data | document.data)
    protocol = replace(document, data=document.data | {"rules": {}}).validate(Protocol)
    taken = list(TAKEN_IDS)
    # The shipped questions first, so that the blame falls on one that the file has.
    for part, place, question in sorted(protocol.questions, key=lambda each: each[0] in chosen):
        if question.id in taken:
            problem = "is taken, by a column of the answers or by another question, perhaps a shipped one"
            raise document.error((part, place, "id"), f"{problem}. Rename it")
        taken.append(question.id)
        numbered = question.scale and all(map(str.isdecimal, question.scale))
        if numbered and question.scale != (question.options[0], question.options[-1]) and not stored:
            problem = f"a rating is always from {question.options[0]} to {question.options[-1]}"
            advice = 'Give words for those two ends, as in ["Not at all", "Very much"]'
            raise document.error((part, place, "scale"), f"{problem}. {advice}")

    # The paper's opponents know only a deathmatch, so the mode's usual ones stand in for them.
    named = {key: value for key, value in document.data.items() if key != "opponents" or key in chosen}
    (spec,) = read_match(replace(document, data=named), bots, stored)
    name = protocol.tutorial_opponent if "tutorial_opponent" in chosen else spec.mode.usual_partner
    tutor = load_named(document, ("tutorial_opponent",), name, load_bot, stored)
    protocol = protocol.model_copy(update={"game": None, "mode": spec.mode.name, "rules": spec.rules})
    return Study(protocol, consent, bots, tutor, replace(spec, seconds=protocol.round_seconds))


def _check_same(folder: StudyFolder, begun: Study, asked: Study) -> None:
    def parts(study: Study) -> dict[str, object]:
        def unnamed(*bots: Bot) -> list[Bot]:
            return [replace(bot, name="") for bot in bots]

        return flattened(study.protocol.model_dump(exclude={"format"})) | {
            "bots": unnamed(*sorted(study.bots, key=lambda bot: bot.name)),
            "consent": study.consent,
            "map": study.spec.maps[0].toml,
            "tutorial_opponent": unnamed(study.tutor),
            "opponents": unnamed(*study.spec.opponents),
        }

    before, now = parts(begun), parts(asked)
    if changed := [key for key in before | now if before.get(key) != now.get(key)]:
        advice = (
            f"All participants must get the same, so start it as before, or give another {Argument('out')}"
        )
        raise InputError(
            f"{folder.path}: this study began with other settings ({', '.join(changed)}). {advice}."
        )
