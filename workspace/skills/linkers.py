"""The linker of a loaded taxonomy."""

from ...embeddings.linking.index import FORMAT, SkillIndex, build_index
from ...embeddings.linking.linker import Linker
from ...embeddings.linking.reranker import Reranker
from ...errors import NotFoundError
from ...loaders.taxonomies.schemes import SCHEMES
from ..arrays import Arrays, cached_arrays
from ..reader import Reader
from ..taxonomies import reading
from ..taxonomies.reading import ENGLISH, remembered

BY_PREFERENCE = ("esco", "rome", "onet", "occo")


def scheme_with_skills(reader: Reader, name: str | None = None, language: str = ENGLISH) -> str:
    """The named scheme, or else the first that is loaded."""
    loaded = [scheme for scheme in BY_PREFERENCE if scheme in reading.schemes(reader)]
    scheme = name.lower().replace("*", "") if name else next(iter(loaded), "")
    if name and scheme not in SCHEMES:
        raise NotFoundError(f'There is no scheme "{name}". The schemes are {", ".join(BY_PREFERENCE)}.')
    if scheme not in loaded:
        missing = f"{SCHEMES[scheme].label} is not loaded" if scheme else "No taxonomy is loaded"
        raise NotFoundError(f"{missing}. Load it with: competrace load --{scheme or 'esco'} FILE")
    _require_language(reader, scheme, language)
    return scheme


def _require_language(reader: Reader, scheme: str, language: str) -> None:
    """English, the default, stands for whatever there is."""
    loaded = reading.languages(reader, scheme)
    if language.lower() not in (ENGLISH, *loaded):
        raise NotFoundError(f'{SCHEMES[scheme].label} is not loaded in "{language}", but in: {", ".join(loaded)}.')


def no_skills(label: str, scheme: str) -> NotFoundError:
    return NotFoundError(
        f"The files of {label} that are loaded hold no skills. Load a whole release with: competrace load --{scheme} FILE"
    )


@remembered
def linker(reader: Reader, scheme: str, language: str = ENGLISH) -> Linker:
    """The first call encodes the scheme's skills, which takes minutes."""
    language = reading.best_language(reading.languages(reader, scheme), language.lower())

    def build() -> Arrays:
        label = SCHEMES[scheme].label
        skills = list(reading.skills(reader, scheme, language).values())
        if not skills:
            raise no_skills(label, scheme)
        needs = [(need.occupation, need.skill) for need in reading.needs(reader, scheme)]
        return build_index(skills, needs, reader.public_vectors, f"Encoding the skills of {label}, once")

    key = f"{FORMAT} {reading.version(reader, scheme)}"
    index = SkillIndex(cached_arrays(reader, f"{scheme}-skill-index-{language}", key, build))
    return Linker(index, reader.public_vectors, reader.glossary)


@remembered
def second_opinion(reader: Reader, model: str | None) -> Reranker | None:
    return Reranker(reader.vectors_by(model)) if model else None
