"""The section of each chosen post, and why it was chosen."""

from microsumm.digest.draft import Draft
from microsumm.digest.evidence import Evidence
from microsumm.digest.needs import section_of


def sections(evidence: Evidence, draft: Draft) -> dict[int, str]:
    if not evidence.disaster:
        return {}
    kept = {row: need.section for row, need in draft.kept_for.items()}
    return {row: section_of(evidence.kinds[row]) for row in draft.picks.rows} | kept


def reasons(evidence: Evidence, draft: Draft) -> dict[int, str]:
    return {row: f"Kept for {need.what}." for row, need in draft.kept_for.items()}
