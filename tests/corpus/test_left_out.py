import json

from corpus.stored import TEXT
from typer.testing import CliRunner

from samehand.cli import app


def mail(own, quoted):
    return f"From: ann@example.org\n\n{'word ' * own}\n> {'other ' * quoted}\n"


def test_inspect_shows_how_much_and_why_and_cluster_warns_of_a_large_share(store):
    folder = store(
        {"much.eml": mail(40, 60), "little.eml": mail(190, 21), "few.eml": mail(3, 9), "a.txt": TEXT}
    )

    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, str(folder)], catch_exceptions=False)

    left_out = json.loads(run("inspect", "--json").stdout)["left_out"]
    assert list(left_out) == ["few.eml", "much.eml", "little.eml"]
    assert left_out["much.eml"] == {"words": 60, "share": 0.6, "reasons": {"quoted and forwarded mail": 60}}
    assert ["much.eml", "60%", "60", "quoted"] in [
        line.split()[:4] for line in run("inspect").stdout.splitlines()
    ]
    assert "1 file: much.eml (60%: quoted and forwarded mail)" in run("cluster", "--method", "delta").stderr
