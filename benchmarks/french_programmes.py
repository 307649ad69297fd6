"""Model-written French course titles for twelve programmes, each with the ROME domains that it leads to."""

PROGRAMMES = {
    "informatique": ("M18", "Algorithmique; Programmation orientée objet; Bases de données; Réseaux; Génie logiciel"),
    "infirmier": ("J15", "Soins infirmiers; Pharmacologie; Anatomie et physiologie; Hygiène hospitalière; Soins d'urgence"),
    "droit": ("K19", "Droit civil; Droit des obligations; Procédure pénale; Droit administratif; Droit des sociétés"),
    "comptabilité": ("M12", "Comptabilité générale; Contrôle de gestion; Fiscalité; Audit; Analyse financière"),
    "génie civil": ("F11 F12", "Résistance des matériaux; Béton armé; Géotechnique; Conduite de chantier; Topographie"),
    "journalisme": ("E11", "Écriture journalistique; Enquête et reportage; Histoire des médias; Droit de la presse; Radio"),
    "agronomie": ("A13 A14", "Science du sol; Productions végétales; Zootechnie; Protection des cultures; Économie agricole"),
    "ressources humaines": ("M15", "Droit du travail; Recrutement; Gestion de la paie; Formation; Relations sociales"),
    "marketing": ("M17 E14", "Études de marché; Marketing digital; Stratégie de marque; Comportement du consommateur"),
    "cuisine": ("G16", "Techniques culinaires; Pâtisserie; Hygiène alimentaire; Gestion d'une cuisine; Sauces et cuissons"),
    "mécanique": ("H12 H14", "Mécanique des solides; Conception assistée par ordinateur; Thermodynamique; Usinage; Matériaux"),
    "traduction": ("E11", "Traduction anglais-français; Terminologie; Interprétation consécutive; Linguistique; Espagnol"),
}  # fmt: skip


def transcripts() -> list[dict[str, str]]:
    titles = [(name, title) for name, (_, own) in PROGRAMMES.items() for title in own.split("; ")]
    return [
        {"student_id": name, "course_code": f"UE{number}", "course_title": title, "grade": "B"}
        for number, (name, title) in enumerate(titles)
    ]
