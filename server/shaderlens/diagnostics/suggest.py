"""Help for a misspelt name."""

from collections.abc import Iterable


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    from difflib import get_close_matches  # Only a shader with a mistake pays for the import.

    lengths, ends = range(len(name) - 2, len(name) + 3), {name[:1].lower(), name[-1:].lower()}
    by_lower_case = {
        candidate.lower(): candidate
        for candidate in sorted(
            each for each in candidates if len(each) in lengths and each != name
        )
        if candidate[:1].lower() in ends or candidate[-1:].lower() in ends
    }
    nearest = get_close_matches(name.lower()[:64], by_lower_case, n=1, cutoff=0.65)
    return f"did you mean `{by_lower_case[nearest[0]]}`?" if nearest else ""
