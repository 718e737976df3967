"""The same messages as each platform exports them, among the clutter of a real export. Model-written."""

import json

from corpus.stored import zipped

from samehand.corpus.source import zstd

# No reader may give back a word of this.
OTHERS = "Intruding words that somebody else wrote"


def _whatsapp(stamp, clutter):
    def export(messages):
        lines = [f"{stamp}{line}" for line in clutter]
        for sender, text in messages:
            lines += [f"{stamp}{sender}: {text}", f"{stamp}{clutter[-1]}"]
        return "\r\n".join(lines)

    return export


ANDROID = [f'Zed created group "Plan: {OTHERS}"', "Zed: This message was deleted", "Zed: <Media omitted>"]
IPHONE = [f"Ferries: \u200e{OTHERS}", "Zed: \u200eBild weggelassen"]
STAMPS = {
    "us": "3/14/24, 6:58\u202fPM - ",
    "de": "14.03.24, 6:58 nachm. - ",
    "fr": "14/03/2024 à 18:58 - ",
    "ca": "2024-03-14, 18 h 58 - ",
    "es": "14/3/24, 6:58\xa0p.\xa0m. - ",
    "fi": "14.3.2024 klo 18.58 - ",
    "nl": "14-03-2024 18:58 - ",
    "bg": "14.03.24 г., 18:58 ч. - ",
    "zh": "2024/3/14 下午6:58 - ",
    "ko": "2024. 3. 14. 오후 6:58 - ",
    "ar": "١٤\u200f/٣\u200f/٢٠٢٤، ٦:٥٨ م - ",
}


def _telegram_messages(messages):
    def entry(sender, text, **more):
        return {
            "type": "message",
            "date": "2024-03-14",
            "from": sender,
            "from_id": f"user{sender}",
            "text": text,
        } | more

    entries = [{"type": "service", "date": "2024-03-14", "actor": "Zed", "action": "join", "text": ""}]
    for sender, text in messages:
        pieces = [{"type": "blockquote", "text": OTHERS}, text[:3], {"type": "bold", "text": text[3:]}]
        entries += [entry(sender, pieces), entry("Zed", OTHERS, forwarded_from=None), entry("Zed", "")]
    return [entry | {"id": number} for number, entry in enumerate(entries)]


def telegram_account(messages):
    chats = [
        {"id": n, "name": "Zed", "messages": _telegram_messages([one])} for n, one in enumerate(messages)
    ]
    return json.dumps({"about": OTHERS, "chats": {"list": chats[:1]}, "left_chats": {"list": chats[1:]}})


def telegram_page(messages):
    body, before = f'<div class="message service"><div class="body details">{OTHERS}</div></div>', None
    for sender, text in messages:
        name = "" if sender == before else f'<div class="from_name">\n{sender}\n</div>'
        own = text.replace("&", "&amp;").replace("\n", "<br>")
        body += (
            f'<div class="message default clearfix"><div class="body">{name}<div class="text">'
            f'<blockquote>{OTHERS}</blockquote>{own}</div></div></div><div class="message default joined">'
            f'<div class="body"><div class="forwarded body"><div class="from_name">Zed</div>'
            f'<div class="text">{OTHERS}</div></div></div></div>'
        )
        before = sender
    return (
        f'<!DOCTYPE html>\n<html><title>Exported Data</title><body><div class="history">{body}</div></html>'
    )


def messenger(messages):
    def entry(sender, text, **more):
        bytewise = [words.encode().decode("latin-1") for words in (sender, text)]
        return dict(
            zip(("sender_name", "content"), bytewise, strict=True), timestamp_ms=1710442680000, **more
        )

    clutter = [entry("Zed Ash", "Zed sent an attachment."), entry("Zed Ash", OTHERS, call_duration=0)]
    entries = [one for message in messages for one in (*clutter, entry(*message))]
    return json.dumps({"participants": [{"name": "Zed Ash"}], "messages": entries})


def messenger_encrypted(messages):
    entries = [{"senderName": "Zed", "text": OTHERS, "isUnsent": True, "type": "placeholder"}]
    entries += [
        {"senderName": who, "text": text, "isUnsent": False, "type": "text"} for who, text in messages
    ]
    return json.dumps({"participants": ["Zed"], "threadName": "Zed", "messages": entries})


def discord(messages):
    def entry(sender, text, kind="Reply", bot=False):
        author = {"id": f"#{sender}", "name": sender, "discriminator": "0000", "isBot": bot}
        return {"type": kind, "content": text, "author": author, "embeds": [{"description": OTHERS}]}

    entries = [entry("Zed", OTHERS, "ThreadCreated"), entry("Zed", OTHERS, bot=True)]
    entries += [entry(sender, f"> {OTHERS}\n{text}\n>>> {OTHERS}\n{OTHERS}") for sender, text in messages]
    return json.dumps({"guild": {"name": "Ferries"}, "messages": entries}, indent=2)


def discord_table(messages):
    rows = [
        f'"#{sender}","{sender}","2024","{text}","",""'
        for sender, text in [("Zed", "Pinned a message."), *messages]
    ]
    return "\n".join(["AuthorID,Author,Date,Content,Attachments,Reactions", *rows])


def slack(messages):
    files = {
        "users.json": [
            {"id": f"U{who}", "team_id": "T", "profile": {"real_name": who}} for who in dict(messages)
        ]
    }
    for day, (sender, text) in enumerate(messages):
        files[f"general/{day:03}.json"] = [
            {"type": "message", "subtype": "channel_topic", "ts": "1.5", "user": "UZed", "text": OTHERS},
            {"type": "message", "ts": "2.5", "bot_id": "B", "text": OTHERS},
            {
                "type": "message",
                "ts": "3.5",
                "user": f"U{sender}",
                "text": f"&gt; {OTHERS}\n{text.replace('&', '&amp;')}",
            },
        ]
    return zipped({name: json.dumps(value) for name, value in files.items()})


def twitter(messages):
    def script(name, entries):
        return f"window.YTD.{name}.part0 = {json.dumps(entries, indent=2)}"

    files = {}
    for number, (sender, text) in enumerate(messages):
        reply = {"full_text": f"@zed @yan {text} https://t.co/a1B2", "in_reply_to_status_id_str": "7"}
        files |= {
            f"{number:03}/Your archive.html": f"<html><p>{OTHERS}",
            f"{number:03}/data/README.txt": OTHERS,
            f"{number:03}/data/account.js": script(
                "account", [{"account": {"accountId": f"#{sender}", "username": sender}}]
            ),
            f"{number:03}/data/like.js": script("like", [{"like": {"fullText": OTHERS}}]),
            f"{number:03}/data/tweets.js": script(
                "tweets", [{"tweet": reply}, {"tweet": {"full_text": f"RT @zed: {OTHERS}"}}]
            ),
        }
    return zipped(files)


def reddit(messages):
    entries = [("[deleted]", "[removed]"), ("AutoModerator", OTHERS), ("Zed", "[ Removed by Reddit ]")]
    entries += [(sender, f"&gt;{OTHERS}\n{OTHERS}\n\n{text}") for sender, text in messages]
    rows = ({"author": who, "body": text, "subreddit": "ferries", "created_utc": 1} for who, text in entries)
    return zstd.compress("".join(f"{json.dumps(row)}\n" for row in rows).encode())


def whatsapp_zip(messages):
    chat = _whatsapp("[14.03.24, 18:58:01] ", [*IPHONE, "Zed: \u200e<Anhang: 0001-notes.txt>"])(messages)
    return zipped({"_chat.txt": chat, "0001-notes.txt": OTHERS})


def _mail(sender, text):
    quoted = f"On 3 March 2025 at 10:02, Zed wrote:\n> {OTHERS}"
    return f"From: {sender}\nSubject: Ferries\n\n{quoted}\n\n{text}\n\n-- \n{OTHERS}\n"


def mailbox(messages):
    return "".join(f"From - Mon Mar  3 10:02:00 2025\n{_mail(*message)}\n" for message in messages)


def digest(messages):
    mails = "".join(f"Message: {n}\n{_mail(*message)}\n{'-' * 30}\n\n" for n, message in enumerate(messages))
    return (
        f"From: list@example.org\nSubject: Ferries Digest\n\n{OTHERS}\n\n{'-' * 70}\n\n{mails}End of Digest"
    )


def mime_digest(messages):
    mails = "".join(f"--b\n\n{_mail(*message)}\n" for message in messages)
    return f"From: list@example.org\nContent-Type: multipart/digest; boundary=b\n\n{mails}--b--"


EXPORTS = {
    **{f"{place}.txt": _whatsapp(stamp, ANDROID) for place, stamp in STAMPS.items()},
    "iphone.txt": lambda messages: _whatsapp("[3/14/24, 6:58:01 PM] ", IPHONE)(messages).encode("utf-16"),
    "whatsapp.zip": whatsapp_zip,
    "telegram.json": lambda messages: json.dumps({"name": "Zed", "messages": _telegram_messages(messages)}),
    "account.json": telegram_account,
    "messages.html": telegram_page,
    "messenger.json": messenger,
    "encrypted.json": messenger_encrypted,
    "discord.json": discord,
    "discord.csv": discord_table,
    "slack.zip": slack,
    "twitter.zip": twitter,
    "RC_2024-03.zst": reddit,
    "a.mbox": mailbox,
    "digest.eml": digest,
    "mime.eml": mime_digest,
}
