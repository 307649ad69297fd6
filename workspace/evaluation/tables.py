"""Which figures each part shows, in the terminal and in the report."""

from typing import NamedTuple

from .findings import ABLATIONS, EXPERTS, FIT_ABLATIONS, FIT_SETTINGS, METHODS, PATHS, RATERS, SENSITIVITY, Finding, Run

STABILITY = ("spearman", "spearman_positive", "top_overlap")


class Table(NamedTuple):
    """`brief` are the statistics that a terminal has room for."""

    part: str
    title: str
    brief: tuple[str, ...]
    more: tuple[str, ...]
    findings: list[Finding]


def tables(run: Run) -> list[Table]:
    """Of the parts that were run. Fit's settings come with the least stable first."""
    recalls, hit_rates = ([f"{name}_{depth}" for depth in run.depths] for name in ("recall", "hit_rate"))
    sizes = ("separation_ratio", "cohens_d")
    layouts = {
        METHODS: (
            "Fit against the paper's methods",
            ("auc", *sizes, "cliffs_delta", *recalls, "gpa_spearman"),
            (*hit_rates, "gpa_spearman_positive", "gpa_spearman_programme", "auc_over_fit", "u", "p_value"),
        ),
        FIT_ABLATIONS: ("Fit with a part taken out", ("auc", *sizes, "spearman_positive", "top_overlap"), ()),
        FIT_SETTINGS: (
            "Fit with a setting moved",
            ("spearman_positive", "spearman_programme", "top_overlap", "auc"),
            (),
        ),
        ABLATIONS: ("The paper's framework with a part taken out", ("separation_ratio", "cohens_d", "auc"), ()),
        SENSITIVITY: ("NTACS with an assumption changed", (*STABILITY, "auc"), ()),
        PATHS: (
            "PCI on each job category's path (Eq. 16)",
            ("auc", "positive_mean", "control_mean", *sizes, "p_value"),
            (),
        ),
        RATERS: ("Agreement among the raters", ("icc_2k", "alpha", "kendalls_w", "candidates", "raters"), ()),
        EXPERTS: ("Each method against the mean rating", ("spearman", "kendall", "ndcg_10", "ndcg_20"), ()),
    }
    found = {part: run.part(part) for part in layouts}
    found[FIT_SETTINGS].sort(key=lambda finding: finding.value("spearman_positive") or 0)
    return [
        Table(part, title, brief, more, found[part]) for part, (title, brief, more) in layouts.items() if found[part]
    ]
