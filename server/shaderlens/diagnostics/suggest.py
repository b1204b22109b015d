"""Help for a misspelt name."""

from collections.abc import Iterable


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    from difflib import get_close_matches  # Only a shader with a mistake pays for the import.

    # This runs on most keystrokes, so difflib sees only the names that start alike.
    starts = tuple(name[:2].lower() + name[:2].upper())
    alike = [
        each for each in candidates if each.startswith(starts) and abs(len(each) - len(name)) < 3
    ]
    by_lower_case = {each.lower(): each for each in sorted(alike) if each != name}
    nearest = get_close_matches(name.lower()[:64], by_lower_case, n=1, cutoff=0.7)
    return f"did you mean `{by_lower_case[nearest[0]]}`?" if nearest else ""
