"""A little about each language: enough to tell code pages apart, and to notice a mixed collection."""

import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple


class Language(NamedTuple):
    letters: str  # those beyond ASCII, commonest first
    words: str = ""  # some of the commonest

    @property
    def is_latin(self) -> bool:
        return self.letters < "\u0250"


# fmt: off
LANGUAGES = {
    "English": Language("", "the and of to that it is was with for you this have but not are they he she "
                            "his her be at from had we my what would there which were been"),
    "German": Language("üäöß", "der die und das ist nicht ich sie zu den mit sich ein eine auf dem von "
                               "auch aber es war er wie für nach noch wenn hatte daß dass"),
    "Dutch": Language("ëéïèóöáü", "de het een en van dat is niet ik op te zijn voor met die maar ook er "
                                  "aan om je hij als nog naar bij wordt heeft dit deze in was"),
    "French": Language("éàèêçôîùûâœëï", "le la les de des et un une est que qui il elle dans pour pas ne du "
                                        "en je sur au avec se ce mais son sa plus vous était à lui"),
    "Spanish": Language("óíáéñú¿¡ü", "el la los las de que y en un una es por con no se del su para lo al "
                                     "pero como más le me muy sus ya había cuando a este esta"),
    "Portuguese": Language("ãçéáíóêõúàâô", "o a os as de que e do da em um uma não para com se por no na é "
                                           "mais dos das ao mas ele ela foi seu sua muito eu"),
    "Italian": Language("èàòùìé", "il la le di che e un una non per in con si del della è ma lo gli sono "
                                  "era più come da al nel mi ha aveva anche questo a i se suo sua"),
    "Catalan": Language("éàóèíçòúïü·", "el la els les de que i en un una és per amb no es del al però més "
                                       "com va ha aquest molt seva dels a això"),
    "Swedish": Language("äåöé", "och att det som en på är av för med till den har inte om ett han jag var "
                                "men sig från hon så i de vi"),
    "Danish or Norwegian": Language("åøæé", "og at det som en på er af av for med til den har ikke om et "
                                            "han jeg var men sig seg fra hun så i de vi"),
    "Icelandic": Language("ðáíþóæéöúý", "og að í á er sem til það ekki um en við var með hann ég fyrir"),
    "Finnish": Language("äöå", "ja on ei että se hän oli mutta kun niin ovat myös kuin joka ole sen tai"),
    "Estonian": Language("äõüöšž", "ja on ei et see ta oli aga kui ka oma mis siis ning või seda"),
    "Polish": Language("łęążóśćńź", "i w nie się na z że do to jest jak ale o po co tak za od go jego był "
                                    "przez tylko już czy jej mnie było a"),
    "Czech or Slovak": Language("íáéěýčřžšůúňťďľôäóĺŕ", "a se sa na je že v to s z do o ale jako ako by "
                                "jsem som tak po pro za byl bol který jeho už jen nebo když aj"),
    "Croatian or Slovene": Language("čšžćđ", "i in je u v se na da su so za od ne s z što kao ali bi to "
                                             "sam sem iz ki pa koji nije tudi bio"),
    "Hungarian": Language("éáöóőíüúű", "a az és hogy nem is egy meg de van volt csak már ez mint még azt "
                                       "el ha vagy"),
    "Romanian": Language("ăîşţâșț", "şi și de în la a cu că nu se pe un o din este să mai care pentru ce "
                                    "dar au fost"),
    "Turkish": Language("ıüşçğöİâî", "ve bir bu da de için ile çok ama daha ne gibi o ben değil her olarak "
                                     "kadar sonra var diye olan"),
    "Lithuanian or Latvian": Language("āšėīēųžįūąčņļęķģ", "ir kad su iš bet kaip tai buvo yra jis un ka ar "
                                                          "no uz par bija kas"),
    "Latin": Language("", "et in est non ad ut cum quod qui sed quae esse ex si enim aut atque etiam "
                          "autem nec quam sunt hoc ab"),
    "Indonesian or Malay": Language("", "yang dan di itu dengan untuk tidak ini dari dalam akan pada juga "
                                        "saya ke ada"),
    "Greek": Language("αοτιενρσκπμυςληάίέόγήδωύχθφώβξζψϊΐϋΰ"),
    "Russian": Language("оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъё", "и в не на что я с он как это по но к она его "
                                                             "был было так же из все только"),
    "Ukrainian": Language("оаниівтерсклудмпязьбгчхцйжюшєїщфґ", "і в не на що я з він як це та але до вона "
                                                               "його був було так й у від"),
    "Bulgarian": Language("аоеитнрсвлкдпмзъябгучцжйхщшфюь", "и в не на че да се е от за с си като това ще "
                                                            "са но той по"),
    "Serbian or Macedonian": Language("аиоенрстјвдукмплзгбчшцћњжхљђфџќѓѕ", "и у не на да се је од за са су "
                                                                           "као што али то во ќе"),
    "Hebrew": Language("יוהלארתבמשנעםדקחפכסןגטצזךףץ"),
    "Arabic": Language("اليمونرتبةعدفهسقكأحجىشطصخإزضذثغئءظآؤ،؟پچگک"),
    "Japanese": Language("のいたにとてはしなを、。かでっがるもられうすこりだまんそくあさきつけよおどえ「」わ"
                         "ちみせやろばめじー人一日見出事思言大来中上私時分子"),
    "Chinese": Language("，的。一是了我不你在有人这這个個他来來到就要好上们們么麼大去说說中为為那也没沒会會"
                        "以时時还還都吧啊？！看下得可天子和出能过過想吗嗎呢、"),
    "Korean": Language("이다는의에을가고하지를한로은서기사도그리나어자시대아있인수들것게"),
}
# fmt: on


def count_common_words(text: str, shortest: int = 1) -> Counter[str]:
    """For each language, how many of its commonest words the text uses."""
    speakers = _speakers()
    used = speakers.keys() & text.lower().split()
    return Counter(name for word in used if len(word) >= shortest for name in speakers[word])


def main_script(text: str) -> str | None:
    """The script of nearly all the letters, as in "Greek". Han with kana in it is Japanese."""
    if text.isascii():
        return "Latin" if sum(map(str.isalpha, text[:60])) >= 10 else None
    scripts = Counter(map(_script, text[:: 1 + len(text) // 50]))
    del scripts[None]
    if scripts["Japanese"] > 0.1 * scripts["Chinese"]:
        scripts["Japanese"] += scripts.pop("Chinese", 0)
    script, count = max(scripts.items(), key=lambda item: item[1], default=(None, 0))
    return script if count >= max(8, 0.75 * scripts.total()) else None


@cache
def _speakers() -> dict[str, list[str]]:
    speakers: dict[str, list[str]] = {}
    for name, language in LANGUAGES.items():
        for word in language.words.split():
            speakers.setdefault(word, []).append(name)
    return speakers


@cache
def _script(character: str) -> str | None:
    if not character.isalpha():
        return None
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "other").split()[0].title()
    return "Japanese" if name.startswith(("Hiragana", "Katakana")) else "Chinese" if name == "Cjk" else name
