import json

import pytest
from corpus import exports
from corpus.stored import PARAGRAPHS

from samehand import SamehandError
from samehand.corpus import read_corpus

ANDROID, IPHONE = "14/03/2024, 18:58 - ", "[14/03/2024, 18:58:01] "


def said(corpus):
    return list(zip(corpus.metadata["sender"], corpus.texts, strict=True))


@pytest.mark.parametrize(
    ("line", "own"),
    [
        (f"{ANDROID}Ann: Late again <Diese Nachricht wurde bearbeitet>", "Late again"),
        (f"{ANDROID}Ann: Late again <evil grin>", "Late again <evil grin>"),
        (f"{ANDROID}Ann: <Médias omis>\nThe view from here", "The view from here"),
        (f"{ANDROID}Ann: IMG-20240314-WA0001.jpg (archivo adjunto)\nMira", "Mira"),
        (f"{ANDROID}Ann: This message was deleted by my cat", "This message was deleted by my cat"),
        (f"{ANDROID}Ann: Plan:\n15.03.24, 09:00 - Ferry: early", "Plan:\n15.03.24, 09:00 - Ferry: early"),
        (f"{ANDROID}Ann: [13/03, 9:01 am] Zed: Not mine\nSee that?", "See that?"),
        (f"{ANDROID}Ann: Se eliminó este mensaje.", None),
        (f"{ANDROID}Ann: POLL:\nWhen?\nOPTION: Now (2 votes)", None),
        (f"{ANDROID}Ann: location: https://maps.google.com/?q=51.5,-0.1", None),
        (f"{ANDROID}Ann:", None),
        (f"\u200e{IPHONE}Ann: The view \u200eimage omitted", "The view"),
        (f"\u200e{IPHONE}Ann: times.pdf • \u200e3 pages \u200edocument omitted", None),
        (f"\u200e{IPHONE}Ann: times.pdf • \u200e3 pages \u200e<attached: 0007-times.pdf>", None),
        (f"{IPHONE}~\u202fAnn: Late \u200e<Ce message a été modifié>", "Late"),
        (f"{IPHONE}Ann: \u200eAppel vocal, \u200e2 min", None),
    ],
)
def test_whatsapp_keeps_only_what_was_typed(read_file, line, own):
    stamp = IPHONE if "[14" in line else ANDROID
    corpus = read_file("a.txt", f"{stamp}Bob: One\n{line}\n{stamp}Bob: Two")
    assert said(corpus) == [("Bob", "One"), *([("Ann", own)] if own else []), ("Bob", "Two")]


def test_a_diary_with_time_stamps_is_no_chat(read_file):
    diary = f"{ANDROID}Woke late.\n{ANDROID}To do: nothing.\n{ANDROID}Slept."
    corpus = read_file("a.txt", diary)
    assert (corpus.texts, corpus.formats) == ((diary,), ("text",))
    assert (
        read_file("b.txt", "14/03/2024\tIt was late.\n15/03/2024\tIt was not.", text_column="2").texts[1]
        == "It was not."
    )


def test_accounts_outlast_their_names(read_folder):
    def day(*messages):
        entries = [
            {"type": "message", "date": "", "from_id": i, "from": name, "text": "Hi"} for i, name in messages
        ]
        return json.dumps({"messages": entries})

    corpus = read_folder(
        {"1.json": day(("u1", "Al"), ("u2", "Bo"), ("u4", None)), "2.json": day(("u2", "Bob"), ("u3", "Al"))}
    )
    assert corpus.metadata["sender"] == ("Al (u1)", "Bob", "u4", "Bob", "Al (u3)")


def test_reddit_keeps_its_columns_and_no_account_for_the_deleted(read_file):
    posts = [
        {
            "id": "a",
            "author": "[deleted]",
            "title": "One",
            "selftext": "See [this](https://example.org/a_(b))",
        },
        {"id": "b", "author": "ann", "title": "Two", "selftext": ""},
        {"id": "c", "author": "ann", "title": "Three", "selftext": "&gt;!It sinks!&lt;\n\n&gt;_&lt;"},
    ]
    dump = "\n".join(json.dumps(post | {"subreddit": "ferries", "media": {post["id"]: 1}}) for post in posts)
    corpus = read_file("a.ndjson", dump)
    assert (corpus.ids, said(corpus)) == (("a", "c"), [("", "See this"), ("ann", ">!It sinks!<\n>_<")])
    assert corpus.metadata["subreddit"] == ("ferries",) * 2
    assert read_file("a.ndjson", dump, text_column="title").texts == ("One", "Two", "Three")


def test_slack_markup_is_read_as_it_was_shown(read_file):
    text = "<@U1> <!here> see <https://example.org|this> in <#C1|general> ```x = 1``` &lt;3"
    corpus = read_file("a.json", json.dumps([{"type": "message", "ts": "0.1", "user": "U2", "text": text}]))
    assert corpus.texts == ("@someone @here see this in #general <3",)
    assert corpus.metadata["date"] == ("1970-01-01 00:00:00+00:00",)


def test_two_archives_of_tweets_have_two_owners(store):
    script = 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "So true RT @zed: Not mine"}}]'
    folder = store({"ann/tweets.js": script, "ann/tweets-part1.js": script, "bob/data/tweets.js": script})
    assert said(read_corpus([folder])) == [(f"owner of {who}", "So true") for who in ("ann", "ann", "bob")]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", f"{'=' * 62}\nGuild: Ferries\nChannel: general\n", "Export it again as JSON"),
        ("a.json", '[{"type": "message", "ts": "1", "text": "a"}, "b"]', "message 2 is not as Slack"),
        ("a.js", "window.YTD.tweets.part0 = [3]", "not as Twitter"),
        ("a.zst", exports.reddit([("Ann", PARAGRAPHS[0])])[:-9], "cut short"),
        ("a.zst", exports.reddit([]), "has only .*bots' messages"),
    ],
    ids=range(5),
)
def test_a_chat_that_cannot_be_used_says_why(read_file, name, data, cause):
    with pytest.raises(SamehandError, match=f"{name}.*{cause}"):
        read_file(name, data)
