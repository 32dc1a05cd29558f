"""Write a .po file for a translator to fill in, or bring one up to date."""

import io
from pathlib import Path, PurePosixPath

from babel.messages.pofile import write_po

from likelab.course.translations import po
from likelab.course.translations.catalogue import FOLDER, SHIPPED, merged
from likelab.course.translations.extraction import all_messages
from likelab.course.translations.tags import Tag

INSTRUCTIONS = """\
# Likelab's buttons and messages for this course.
# Write each translation in msgstr, and keep every {field} as it is.
# Where msgstr is empty, the page shows the text after "Now:", or else the English.
#"""
MODEL_TRANSLATED = """\
# Likelab's buttons and messages.
# Model-translated: a language model wrote these, and no person has reviewed them.
#"""


def update(course: Path, tag: Tag) -> str:
    """Give a course's catalogue an entry for every message. Return a report of how it stands."""
    folder = course / FOLDER
    is_shipped = folder.resolve() == SHIPPED.resolve()
    own = tag.catalogues_in(folder)
    path = own[-1] if own else folder / f"{tag}.po"
    messages = all_messages()
    beneath = merged(tag, [*([] if is_shipped else tag.catalogues_in(SHIPPED)), *own[:-1]])
    old = po.read(path, beneath.rule) if own else None
    rule = old.rule if old else beneath.rule or po.PluralRule.of(tag)

    entries = po.blank(Tag.parse(path.stem), rule)
    entries.header_comment = MODEL_TRANSLATED if is_shipped else INSTRUCTIONS
    if old and not is_shipped and old.entries.header_comment.strip():
        entries.header_comment = old.entries.header_comment
        entries.last_translator = old.entries.last_translator
    earlier = [*old.entries.obsolete.values(), *old.entries] if old else []
    written = {po.key_of(entry): entry for entry in earlier if entry.id}
    # Folders say where a message is used. Files and lines would change with every edit.
    places = {key: sorted({*map(_place, message.files)}) for key, message in messages.items()}
    for key in sorted(messages, key=lambda key: (places[key][-1], key)):
        (context, text), plural = key, messages[key].plural
        now = [f"Now: {form}" for form in beneath.translations.get(key, [])]
        entry = entries.add(
            (text, plural) if plural else text,
            locations=[(place, None) for place in places[key]],  # type: ignore[misc]
            auto_comments=[*filter(None, [messages[key].comment]), *now],
            context=context or None,
        )
        entry.flags.discard("python-format")  # Babel takes "95% of" for a field.
        if (was := written.pop(key, None)) is not None:
            forms = po.forms_of(was)
            entry.string = (*forms, *[""] * (rule.forms - len(forms))) if plural else forms[0]
            entry.user_comments = was.user_comments
            entry.flags |= was.flags & {"fuzzy"}
    entries.obsolete.update({key: e for key, e in written.items() if any(po.forms_of(e))})

    write_po(file := io.BytesIO(), entries, width=0, ignore_obsolete=is_shipped)
    folder.mkdir(exist_ok=True)
    path.write_bytes(file.getvalue().rstrip() + b"\n")
    done = po.read(path).translations(messages)
    left = len(messages.keys() - done.keys() - beneath.translations.keys())
    report = f"Wrote {path}. It translates {len(done)} of {len(messages)} messages"
    return f"{report}." if tag.language == "en" else f"{report}, and {left} stay in English."


def _place(file: str) -> str:
    return "/".join(PurePosixPath(file).parent.parts[:3])
