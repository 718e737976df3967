"""Model-written mail bodies, each with the words that are its sender's own."""

OWN = "It was late.\nWe walked."
THEIRS = "Was it late?"

# What mail programs put under a reply.
UNDER = [
    f"-----Original Message-----\nFrom: Bob\n\n{THEIRS}",
    f"From: Bob <bob@example.org>\nSent: Monday\nTo: Ann\n\n{THEIRS}",
    f"{'_' * 32}\nVan: Bob Ash\nVerzonden: maandag 4 maart 2024 16:40\nAan: Ann\nOnderwerp: Boten\n\n"
    f"{THEIRS}",
    f"*Från:* Bob <bob@example.org>\n*Skickat:* den 4 mars 2024 16:40\n*Till:* Ann\n\n{THEIRS}",
    f"Lähettäjä: Bob\nLähetetty: 4. maaliskuuta 2024 16.40\nVastaanottaja: Ann\nAihe: Lautat\n\n{THEIRS}",
    f"От: Боб <bob@example.org>\nДата: 4 марта 2024 г. 16:40\nКому: Анна\nТема: Паромы\n\n{THEIRS}",
    f"发件人: Bob <bob@example.org>\n发送时间: 2024年3月4日 16:40\n收件人: Ann\n主题: 渡轮\n\n{THEIRS}",
    f"Oddi wrth: Bob <bob@example.org>\nAnfonwyd: 4 Mawrth 2024 16:40\nAt: Ann\nPwnc: Ferries\n\n{THEIRS}",
    f"---------- Forwarded message ---------\nFrom: Bob <bob@example.org>\nDate: Mon, 4 Mar 2024\n\n{THEIRS}",
    f"-------- Eredeti üzenet --------\nTárgy: Ferries\nDátum: 2024-03-04 16:40\nFeladó: bob@example.org\n\n"
    f"{THEIRS}",
    f"Anfang der weitergeleiteten Nachricht:\n\nVon: Bob <bob@example.org>\nBetreff: Fähren\n\n{THEIRS}",
    f"Am 03.03.2025 um 10:02 schrieb Bob:\n> {THEIRS}",
    f"On Mon, 3 Mar 2025 at 10:02, Bob Ash <\nbob@example.org> wrote:\n\n> {THEIRS}",
    f"On Monday, March 3, 2025, 10:02:11 AM GMT, Bob <bob@example.org> wrote:\n\n{THEIRS}",
    f"Le lun. 3 mars 2025 à 10:02, Bob <bob@example.org> a\nécrit\xa0:\n\n> {THEIRS}",
    f"пн, 3 мар. 2025 г. в 10:02, Боб <bob@example.org>:\n\n> {THEIRS}",
    f"2025年3月3日(月) 10:02 Bob <bob@example.org>:\n\n> {THEIRS}",
    f"Bob <bob@example.org> ezt írta (időpont: 2025. márc. 3., H, 10:02):\n\n> {THEIRS}",
    f"On Mar 3, 2025, at 10:02 AM, Bob Ash wrote:\n\n{THEIRS}",
    f"Bob Ash writes:\n> {THEIRS}",
    f"Quoting Bob <bob@example.org>:\n> {THEIRS}",
    "Sent from my iPhone",
    "Von meinem iPad gesendet",
    "Get Outlook for Android<https://example.org/a>",
    "--\nAnn",
    "-- \nAll ferries are late, and some are later than others.",
    f"{'_' * 47}\nFerries mailing list\nferries@example.org\nhttps://example.org/mailman/listinfo/ferries",
    "-------------- next part --------------\nAn HTML attachment was scrubbed...",
    "This message is confidential. If you are not the intended\nrecipient, please notify the sender.",
    "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind, löschen Sie "
    "sie.",
]

# What people write that looks like those.
LIKE_THEM = [
    "On 3 May 1931 my aunt wrote:\nNo ferry today.\nShe was right.",
    "On Monday at 10:30 the harbour master wrote:\nNo ferry.\nSo we walked.",
    "From: Leeds\nTo: Hull\nDate: 3 May\nThat is the whole ticket.",
    "From: Leeds, 10:30\nTo: Hull, 12:15\nThat is the whole ticket.",
    "When: 3 May 2025, 10:30\nContact: bob@example.org\nBring a coat.",
    "This email is later than I intended.\nForgive me.",
    "This email is confidential, so please tell nobody.\nWe are moving.",
    "Disclaimer: I know nothing of boats.\nBut that one is sinking.",
    "Sent from my sickbed, so forgive the hand.\nMore soon.",
    "Sent from my iPhone, which is why it is so short.\nMore soon.",
    "--\nAnd now for the other matter, which is worse.",
    f"{'_' * 20}\nAnd now for the other matter, which is worse.",
    "--- Original recipe ---\nTake two eggs.",
    "Thanks,\nthat helps a lot\nsee you there",
    "Best\nof all was the soup.",
    "Thanks!\nIt came today.\nIt fits.",
    "On 6 June 1944 at 06:30 the captain wrote:\nWe sail.\nSo they did.",
    "This email is confidential, and intended only for you.\nWe are moving.",
    "This report is confidential and copying is prohibited.\nSo keep it safe.",
    "To unsubscribe, write to bob@example.org and ask.\nHe is slow.\nBut he answers.\nSo wait.\nOr ring.",
    "Thanks!\nSee you Monday",
    "---\nPart Two\nIt rained.",
    ">50 people came.\nNobody left.",
]

BETWEEN = {
    "On 3 March, Bob wrote:\n> Late?\nVery.\n> Cold?\nNo.": "Very.\nNo.",
    "As the old harbour master wrote:\n> No ferry.\nQuite.": "As the old harbour master wrote:\nQuite.",
    "My aunt wrote:\n> No ferry.": "My aunt wrote:",
    "We sailed in 1999.\nBob wrote:\n> When?": "We sailed in 1999.",
    "No.\n\nRegards,\nAnn Lee\nHead of Harbours\n555 0100": "No.\nRegards,",
    "No.\n\nMit freundlichen Grüßen\nann\n\nPS bring a coat": "No.\nMit freundlichen Grüßen\nPS bring a coat",
    "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n- - one\n- From two\n-----BEGIN PGP SIGNATURE-----\n"
    "Version: 2\n\niQEzBAEB+/\n=mV5y\n-----END PGP SIGNATURE-----\nThree": "- one\nFrom two\nThree",
    "Key:\n-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nmQENBF\n-----END PGP PUBLIC KEY BLOCK-----": "Key:",
}

BODIES = (
    {f"{OWN}\n\n{under}": OWN for under in UNDER}
    | {f"{OWN}\n\n{more}": f"{OWN}\n{more}" for more in LIKE_THEM}
    | BETWEEN
)
