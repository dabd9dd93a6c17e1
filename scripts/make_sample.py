#!/usr/bin/env python3
"""Writes the bundled sample: invented MEDLINE records, made from sentence frames and real medical terms.

usage: make_sample.py > sample/records.xml

No record describes a real study. Two terms in three appear as headings, so the rest are there to be found.
"""

import random
import re

RECORDS = 240
FIRST_PMID = 990_000_001

TERMS = {
    "disease": """heart failure, atrial fibrillation, cystic fibrosis, multiple sclerosis, rheumatoid arthritis,
        myocardial infarction, pulmonary embolism, diabetes mellitus, sleep apnea, celiac disease,
        chronic kidney disease, aortic stenosis, ulcerative colitis, macular degeneration, septic shock,
        sickle cell anemia, portal hypertension, acute pancreatitis, otitis media, myasthenia gravis,
        deep vein thrombosis, hepatic encephalopathy, peptic ulcer, vitamin A deficiency, status epilepticus,
        head and neck cancer, type 2 diabetes""",
    "drug": """folic acid, nitric oxide, valproic acid, magnesium sulfate, lithium carbonate, tranexamic acid,
        growth hormone, botulinum toxin, sodium bicarbonate, activated charcoal, zinc oxide, ascorbic acid,
        nitrous oxide, methylene blue, potassium iodide""",
    "method": """magnetic resonance imaging, flow cytometry, mass spectrometry, lumbar puncture,
        positron emission tomography, polymerase chain reaction, electron microscopy, pulse oximetry,
        coronary angiography, liquid chromatography, optical coherence tomography, needle biopsy""",
    "measure": """blood pressure, heart rate, bone density, cardiac output, body mass index, quality of life,
        glomerular filtration rate, insulin resistance, oxidative stress, grip strength, tidal volume,
        platelet count, visual acuity, intracranial pressure, insulin-like growth factor""",
    "site": """bone marrow, spinal cord, cerebrospinal fluid, skeletal muscle, lymph nodes, adipose tissue,
        small intestine, basal ganglia, gastric mucosa, optic nerve, left ventricle, carotid artery""",
}
FILLERS = {
    "people": "patients, adults, children, older women, young men, outpatients, volunteers, veterans",
    "changed": "rose, fell, improved, worsened, recovered, declined, varied, stabilised",
    "how": "slowly, markedly, slightly, steadily, early, briefly, sharply, modestly",
    "affects": "lowers, raises, alters, restores, predicts, protects, preserves",
    "grade": "severe, mild, recent, suspected, untreated, stable, advanced",
    "span": "days, weeks, months",
}
TITLES = [
    "{drug} in {people} with {disease}.",
    "{disease} and {measure}: a cohort study.",
    "{method} of the {site} in {disease}.",
    "Effect of {drug} on {measure}.",
]
SENTENCES = [
    "{disease} is common among {people}, yet its cause remains unclear.",
    "We enrolled {number} {people} with {grade} {disease}.",
    "The present study asked whether {drug} {affects} {measure}.",
    "Samples from the {site} were examined by {method}.",
    "{measure} {changed} {how} within {number} {span}.",
    "{method} revealed lesions of the {site} in {number} {people}.",
    "{people} receiving {drug} {changed} {how}.",
    "In {disease}, {measure} was lower than in matched controls.",
    "These results suggest that {drug} {affects} the {site}.",
    "Larger trials should test {drug} against {disease}.",
]


def split(listed: str) -> list[str]:
    return re.split(r",\s+", listed)


def record(pmid: int, chance: random.Random) -> str:
    topic = {kind: chance.choice(split(terms)) for kind, terms in TERMS.items()}

    def fill(frame: str) -> str:
        fillers = {kind: chance.choice(split(words)) for kind, words in FILLERS.items()}
        text = frame.format(number=chance.randrange(2, 90), **topic, **fillers)
        return text[0].upper() + text[1:]

    indexed = [term for kind, term in topic.items() if split(TERMS[kind]).index(term) % 3 != 1]
    headings = "".join(f"<MeshHeading><DescriptorName>{term}</DescriptorName></MeshHeading>" for term in indexed)
    abstract = " ".join(fill(SENTENCES[at]) for at in sorted(chance.sample(range(len(SENTENCES)), 6)))
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>\n'
        f"<Journal><JournalIssue><PubDate><Year>{chance.randrange(1995, 2026)}</Year></PubDate></JournalIssue>"
        "<Title>Invented Records</Title></Journal>\n"
        f"<ArticleTitle>{fill(chance.choice(TITLES))}</ArticleTitle>\n"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>\n"
        f"</Article><MeshHeadingList>{headings}</MeshHeadingList></MedlineCitation></PubmedArticle>"
    )


def main() -> None:
    chance = random.Random(1)
    print('<?xml version="1.0" encoding="utf-8"?>')
    print("<!-- Invented records, written by scripts/make_sample.py. None describes a real study. -->")
    print("<PubmedArticleSet>")
    for pmid in range(FIRST_PMID, FIRST_PMID + RECORDS):
        print(record(pmid, chance))
    print("</PubmedArticleSet>")


if __name__ == "__main__":
    main()
