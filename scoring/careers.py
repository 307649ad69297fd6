"""The weights of an occupation's demands, and the order of a list of careers."""

import numpy as np

from .fit import LEAST_DOMAIN_SHARE
from .paths import Floats
from .tuning import USUAL_FIT

SUBJECT_SHARE, SKILLS_SHARE, DOMAINS_SHARE = 0.6, 0.2, 0.2
SUBJECT_BREADTH = USUAL_FIT.subject_breadth
MOST_TOOLS_SHARE = 1 / 3
IMPORTANCE_SCALE, IMPORTANCE_POWER = (1, 5), 4
DEGREE_ZONE = 4
KEPT_PER_LOWER_ZONE = 0.8


def rated_mass(importance: Floats) -> Floats:
    """Nearly every job needs some of every domain, so the few that are very important must stand out."""
    low, high = IMPORTANCE_SCALE
    return ((importance - low) / (high - low)) ** IMPORTANCE_POWER


def occupation_weights(need: Floats, is_tool: np.ndarray, domain_mass: Floats) -> tuple[float, Floats, Floats]:
    """The subject's, the skills' and the domains', together summing to 1. A long list of tools does not swamp the rest."""
    tools, others = need[is_tool].sum(), need[~is_tool].sum()
    if tools and others:
        need = np.where(is_tool, need * min(1, others / tools * MOST_TOOLS_SHARE / (1 - MOST_TOOLS_SHARE)), need)
    mass = np.where(domain_mass >= LEAST_DOMAIN_SHARE * domain_mass.sum(), domain_mass, 0)
    skills = SKILLS_SHARE * need / (need.sum() or 1)
    domains = DOMAINS_SHARE * mass / (mass.sum() or 1)
    total = SUBJECT_SHARE + skills.sum() + domains.sum()
    return float(SUBJECT_SHARE / total), skills / total, domains / total


def priority(fit: Floats, zone: Floats) -> Floats:
    """Fit, less a fifth for each job zone below that of a degree. A zone of 0 is unknown, and costs nothing."""
    return fit * KEPT_PER_LOWER_ZONE ** np.where(zone > 0, np.maximum(DEGREE_ZONE - zone, 0), 0)
