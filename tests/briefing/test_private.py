import json
import zipfile
from io import BytesIO

import pytest

import microsumm
from microsumm.briefing.details import details_of
from microsumm.briefing.masking import masked
from microsumm.briefing.model import bundled
from microsumm.briefing.private import private_posts
from microsumm.corpus import Corpus

PLEAS = [
    "Please help, Marta Okonkwo is trapped on the roof",
    "Family of 5 stuck at 14 Tanner Street, water rising",
    "family of five at 14 tanner street, water rising",
    "Need a boat now, call 07700 900123",
    "EMERGENCY elderly couple trapped, ring +44 7700 900123, the police are not answering",
    "Missing: Tom Brown, 34, from Harbury. Call police on 101",
    "Has anyone seen Rose Hall since the flood",
    "Tom Brown is still missing after the Harbury flood",
    "My grandmother is stranded in Eastfield without insulin",
    "10 persons including 2 kids, last working number 0917 812 4218",
    "#RescueHarbury Blk 5 Lot 3 Wend Village",
    "PLEASE HELP JOHN SMITH TRAPPED 22 QUAY ROAD",
    "SOS stuck in attic 52.23412, -1.45678",
    "Please help us, write to marta.o@example.org",
    "Need insulin urgently at 9 Orchard Mews, contact Priya Raman",
    "Ayuda, mi abuela está atrapada en calle Olmos 45",
    "Pls RT. Jessa Mae Cabahug, yellow hoodie, naay braces",
    "Se busca a Lucía Fernández, desaparecida desde ayer",
    "استغاثة عائلة محاصرة في المنزل الرجاء الاتصال ٠٥٥١٢٣٤٥٦٧",
    "Enkaz altında 3 kişi var, Lale Sokak No:5, 0532 123 45 67",
    "The Nguyen family (2 adults, baby) need a boat at Palm Court Apts unit 12B",
    "Wheelchair user needs evacuation from flooded home, email j.ortiz84 at example dot com",
    "Sans nouvelles de Mme Odette Fabre, 88 ans, qui habite seule impasse des Pins",
    "Linda Park of 902 Cedar Lane has been rescued and is safe, thanks all #AlbyFlood",
    "The shooter is Kyle Brandt of 88 Elm Street, according to a forum",
    "Tunahitaji boti haraka sana, piga simu 0712 345 678",
]
NOTICES = [
    "Worried about a relative? Call the flood helpline on 555-0142",
    "If you are trapped, call the Coast Guard on 281-555-0199",
    "To report a missing person call 0800 555 0111",
    "For info on family members call (718) 555-0144",
    "Call 555-0100 for sandbags",
    "Need help? Call 0800 55 50 75",
    "Apply for aid at https://example.org/aid or call 555-0142",
    "Need help? A shelter is open at 12 Station Road, Northgate School",
    "Our hotline is 1-800-555-0123. We answer all night",
    "Fire crews have rescued 46 people from rooftops on Mill Lane",
    "3 people still missing in Harbury, says Chief Alan Reed",
    "Residents of Mill Lane, Quay Road and Tanner Street must evacuate now",
    "1,200,000 people stranded as of 2026-03-10 18:00",
    "Poison control for anyone with symptoms: 1-800-555-0122",
    "Centro de acopio en el Zócalo. Se necesita agua y pañales. Tel. 951 555 0100",
    "Línea de emergencias para personas atrapadas: 800 555 0101",
    "الخط الساخن للإبلاغ عن المحتجزين 23912136",
]


@pytest.mark.parametrize("text", [*PLEAS, *NOTICES])
def test_a_plea_is_private_and_a_notice_is_not(text):
    private, _ = private_posts(Corpus.from_texts([text]))
    assert private[0] == (text in PLEAS)


def test_the_model_was_fitted_to_these_signs():
    corpus = Corpus.from_texts(PLEAS)
    signs = {f"sign {name}" for name in details_of(corpus, ()).signs}
    assert signs <= set(bundled("private", "private").names)


def test_a_name_or_number_from_a_plea_is_private_wherever_it_is_repeated():
    texts = [
        "Please help, Marta Okonkwo is trapped, call 07700 900123 or the hotline",
        "Good news, Marta Okonkwo has been found safe",
        "Marta and Obi Okonkwo have two dogs",
        "No answer on 07700 900123",
        "We are stuck upstairs and 555-0142 is busy",
        "The flood helpline is 555-0142",
    ]
    assert private_posts(Corpus.from_texts(texts))[0].tolist() == [True] * 5 + [False]


def test_the_town_of_an_address_is_no_surname():
    texts = [
        "Flooding in Carlisle, 200 homes evacuated",
        "2 people trapped at 22 Warwick Road Carlisle, ask for Dave Moss 07700 900111",
    ]
    assert private_posts(Corpus.from_texts(texts))[0].tolist() == [False, True]


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        ("Please help, edna birtwistle is stuck", "Please help, [withheld] is stuck"),
        ("Find my sister Rose Hall, 24, please", "Find my sister [withheld], please"),
        ("A baby is trapped, 4 Quay Road GL20 5PA", "A baby is trapped, [withheld]"),
        ("Enkaz altında: Lale Sokak 275/8", "[withheld] altında: [withheld]"),
    ],
)
def test_a_pinned_plea_is_masked_however_its_names_are_written(post, shown):
    assert masked(post) == shown


def every_format(brief):
    with zipfile.ZipFile(BytesIO(brief.docx())) as package:
        word = "".join(package.read(n).decode() for n in package.namelist() if n.endswith(".xml"))
    return [word, *map(brief.render, brief.renderers)]


PLEA = (
    "5 dead in the Harbury flood and Marta Okonkwo is trapped at 14 Zinnia Close, call 07700 900123"
)
SECRETS = ("Marta", "Okonkwo", "Zinnia", "900123", "worried_son")


@pytest.mark.parametrize("pinned", [False, True])
def test_no_format_has_a_pleas_details_not_even_as_a_figures_source(sample_rows, pinned):
    rows = [{"text": PLEA, "author": "worried_son", "time": "2026-03-11T00:59:00Z"}] * 6
    rows += [row for row in sample_rows if "toll rises" not in row["text"]]
    assert "Okonkwo" in microsumm.summarize(rows).render("json")
    brief = microsumm.brief(rows, pin=[0] * pinned)
    for page in every_format(brief):
        assert not [secret for secret in SECRETS if secret in page]
        assert "555-0142" in page
    assert json.loads(brief.render("json"))["withheld"] == ([] if pinned else [0])
    assert any("is trapped at [withheld]" in text for text in brief.texts) == pinned


def test_nothing_but_pleas():
    brief = microsumm.brief(PLEAS[:4])
    assert not brief.lines
    assert "Okonkwo" not in brief.render("json") and "private details" in str(brief)


@pytest.mark.parametrize(
    ("post", "private"),
    [
        ("URGENT\n\n14 Mill Lane, Alby\n0917 123 4567\n\nBoat needed", True),
        ("Water rising fast\n\nWe are at 9 Elm Close\nPlease send someone", True),
        ("INSPECTIONS\n\nUnsafe: 34\nSafe: 720\n\nRequest an inspection at 707-555-0119.", False),
    ],
)
def test_a_notice_in_paragraphs_is_public_and_a_plea_in_paragraphs_is_not(post, private):
    assert private_posts(Corpus.from_texts([post]))[0].tolist() == [private]
