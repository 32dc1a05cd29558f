"""What a page calls each kind of figure, statement and call-out, in the reader's language.

Code tells kinds apart by their English names, and translates one only to show it.
"""

from pycore.language import N_, gettext, pgettext

KINDS = {
    *(N_("Chapter"), N_("Section"), N_("Term")),
    *(N_("Figure"), N_("Table"), N_("Listing"), N_("Equation")),
    *(N_("Theorem"), N_("Lemma"), N_("Corollary"), N_("Proposition"), N_("Conjecture")),
    *(N_("Definition"), N_("Axiom"), N_("Assumption"), N_("Criterion"), N_("Property")),
    *(N_("Proof"), N_("Algorithm"), N_("Example"), N_("Remark"), N_("Observation")),
    *(N_("Exercise"), N_("Solution")),
    *(N_("Note"), N_("Tip"), N_("Hint"), N_("Important"), N_("Info"), N_("See also")),
    *(N_("Warning"), N_("Caution"), N_("Attention"), N_("Danger"), N_("Error"), N_("Success")),
    *(N_("Admonition"), N_("Added in"), N_("Changed in"), N_("Deprecated")),
}


def kind_name(kind: str) -> str:
    """Return the name of a kind. One that the author made up is left as it is."""
    return gettext(kind) if kind in KINDS else kind


def numbered_name(kind: str, number: str) -> str:
    """Return a name such as "Figure 2.1", which does not break across lines."""
    if kind == "Chapter":  # Chinese, for one, puts these two around their numbers.
        name = gettext("Chapter {number}", number=number)
    elif kind == "Section":
        name = gettext("Section {number}", number=number)
    else:
        name = pgettext("as in Figure 2.1", "{kind} {number}", kind=kind_name(kind), number=number)
    return name.replace(" ", "\xa0")
