"""The rule through the engine, with Debian's hunspell-de-de, hunspell-ar and hunspell-en-us."""

import random
import unicodedata

import pytest

from csc_core import CheckError, Engine
from csc_core.finding import Rule

OTHER_RULES = [rule for rule in Rule if rule != Rule.SPELLING]


def check(source, languages, language="markdown", **keys):
    keys = {"languages": languages.split(), "enable": ["spelling"], "disable": OTHER_RULES, **keys}
    return Engine(keys).check(source, language)


def fixed(source, languages, **keys):
    for finding in reversed(check(source, languages, **keys)):
        fix = finding.suggestions[0] if finding.suggestions else "?"
        source = source[: finding.start] + fix + source[finding.end :]
    return source


@pytest.mark.parametrize(
    ("code", "typo", "right"),
    [
        ("de", "Die Maschiene läuft.", "Die Maschine läuft."),
        ("de", "Das wird seperat bezahlt.", "Das wird separat bezahlt."),  # in the frequency list
        ("de", "Ich habe ein haus.", "Ich habe ein Haus."),
        ("de", "Er spielt Fussball.", "Er spielt Fußball."),
        ("de", "Wir koennen kommen.", "Wir können kommen."),
        ("de", "rot beziehungsweide blau", "rot beziehungsweise blau"),  # Hunspell builds the noun
        ("de", "Die Geschäftsfürung tagt.", "Die Geschäftsführung tagt."),
        ("de", "Die Geschäftführung tagt.", "Die Geschäftsführung tagt."),  # the linking element
        ("de", "Das Bücherregl ist voll.", "Das Bücherregal ist voll."),
        ("de", "Ein Sonnenblumenkrenbrot, bitte.", "Ein Sonnenblumenkernbrot, bitte."),
        ("de", "Die Stadtwahlbehröde zählt.", "Die Stadtwahlbehörde zählt."),
        ("de", "😀 Die **Addresse** fehlt.", "😀 Die **Adresse** fehlt."),
        ("de", "Die Masch\u200biene\u3000läuft。", "Die Masch\u200bine\u3000läuft。"),
        ("ar", "ذهبت الى البيت", "ذهبت إلى البيت"),  # hamza
        ("ar", "هو مسؤل كبير", "هو مسؤول كبير"),
        ("ar", "درست في الجامعه", "درست في الجامعة"),  # taa marbuta
        ("ar", "زرت القاهره", "زرت القاهرة"),
        ("ar", "ذهبت إلى مقهي", "ذهبت إلى مقهى"),  # alif maqsura
        ("ar", "قرأت الكتلب", "قرأت الكتاب"),  # the next key
        ("ar", "قرأت الكِتلب", "قرأت الكِتاب"),  # vowel signs and tatweel stay
        ("ar", "قرأت الكــتلب", "قرأت الكــتاب"),
        ("en", "I recieve mail.", "I receive mail."),
        ("en", "Definately not.", "Definitely not."),
        ("en", "The goverment’s plan", "The government’s plan"),
        ("en", "请先 recieve 数据。", "请先 receive 数据。"),
    ],
)
def test_a_typo_is_fixed_and_its_correction_left_alone(code, typo, right):
    assert fixed(typo, code) == right
    assert check(right, code) == []


@pytest.mark.parametrize(
    ("code", "source"),
    [
        ("de", "Die Wolkenzählungsbehörde tagt."),  # a linking element
        ("de", "Der Schulbusfahrplanentwurf liegt vor."),  # a shortened part
        ("de", "Die Bücherregalschraube fehlt."),  # a changed part
        ("de", "Die Neurotransmitterfreisetzung steigt."),  # a part that the dictionary lacks
        ("de", "Verwaltungs- und Wartungskosten, z. B. für die E-Mail-Adresse"),
        ("de", "Frau Kowalczyk und Herr Habor wohnen in Tulln."),
        ("de", "Das Deployment läuft per Pull Request durch den Load Balancer."),
        ("de", "Setze max_retrys, --dry-rnu, getUsrName() und `Maschiene` in conifg.yaml."),
        ("de", "Er schrieb: “The weather is nice and we should recieve them outside.”"),
        ("de", "Il a dit que nous sommes dans la maison avec les enfants."),
        ("de", unicodedata.normalize("NFD", "Die Bücher gehören zur Geschäfts\xadführung.")),
        ("ar", "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ"),
        ("ar", "الـــكتاب جمـــيل"),
        ("ar", "وبكتابهم فسيكتبونها"),
        ("ar", "استخدم Python و GitHub مع الـ API وال3 ملفات"),
        ("ar", "این یک کتاب است که من آن را برای شما خریدم"),  # Persian
        ("en", "The colour is grey, and the stacklevel is preprocessed by numpy."),
        ("en", "Das ist nicht die Maschine, die wir haben wollen."),
    ],
)
def test_right_text_is_left_alone(code, source):
    assert check(source, code) == []


def test_each_sentence_is_checked_in_its_own_language():
    source = "Das ist die Maschiene. We recieve it with the mail. درست في الجامعه"
    right = "Das ist die Maschine. We receive it with the mail. درست في الجامعة"
    assert fixed(source, "de ar en") == right


def test_english_is_checked_only_when_the_rule_is_named():
    source = "Das ist die Maschiene. We recieve it with the mail."
    assert check(source, "en", enable=[]) == []
    assert fixed(source, "en de", enable=[]) == source.replace("Maschiene", "Maschine")


def test_a_repeated_word_is_taken_for_a_term():
    assert len(check("Wir treffen Feher.", "de")) == 1
    assert check("Wir treffen Feher. " * 6, "de") == []


def test_an_arabic_word_is_doubted_when_the_writer_often_makes_that_slip():
    assert check("جلس علي هنا", "ar") == []  # Ali
    assert fixed("جلس علي كرسي في مقهي", "ar") == "جلس على كرسي في مقهى"


def test_sensitivities_are_nested():
    source = "Wir treffen Trodt und Valls an der Maschiene."
    low, normal, high = (
        {finding.start for finding in check(source, "de", sensitivity=level)}
        for level in ("low", "normal", "high")
    )
    assert set() < low < normal < high


def test_a_users_word_is_right():
    assert check("Die Maschiene läuft.", "de", words=["Maschiene"]) == []


def test_odd_text_gives_sound_findings():
    pieces = [*"aeßİıﬁＡäβ'’-.1 \n😀中\xad\u200c\u0308ـَٔاأةلﻻﺑپ", "ss", "haus", "كتاب", "x" * 70]
    rng = random.Random(0)
    count = 0
    for _ in range(60):
        source = "".join(rng.choices(pieces, k=20))
        for finding in check(source, "de ar en", "plaintext", sensitivity="high"):
            count += 1
            assert 0 <= finding.start < finding.end <= len(source)
            assert 0 < finding.confidence <= 1
            assert source[finding.start : finding.end] not in finding.suggestions
    assert count


def test_one_bad_dictionary_leaves_the_other_languages_checked(tmp_path):
    (tmp_path / "de.aff").write_text("SET UTF-8\n")
    (tmp_path / "de.dic").write_text("no count\n")
    source = "Das ist nicht gut und auch nicht neu.\n\nWe did not recieve the letter."
    with pytest.raises(CheckError, match="not a Hunspell dictionary") as raised:
        check(source, "de en", dictionaries={"de": str(tmp_path / "de.dic")})
    assert [source[f.start : f.end] for f in raised.value.findings] == ["recieve"]
