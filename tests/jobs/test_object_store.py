"""Scoring from and to S3."""

from pathlib import Path

from comity.tables import object_store
from samples import KIND, RUDE, read_csv

FAST = ("--model", "fast")


def test_more_objects_than_one_listing_holds(comity, bucket):
    for number in range(1020):  # Most are only listed, which keeps this quick.
        kind = "png" if number % 34 else "csv"
        bucket.put(f"in/{1019 - number:04}.{kind}", f"id,text\n{number},hello\n")
    opened = object_store._filesystem.cache_info().misses
    ran = comity("score", bucket.uri("in/"), "-o", bucket.uri("all.csv"), *FAST)
    ids = [line.partition(",")[0] for line in bucket.get("all.csv").splitlines()[1:]]
    assert ids == list(map(str, range(0, 1020, 34)))[::-1] and "990 other files" in ran.err
    assert object_store._filesystem.cache_info().misses == opened + 1


def test_a_job_that_failed_resumes(comity, bucket):
    bucket.put("in/a b.csv", f"text\n{RUDE}\n")
    bucket.put("in/day=2/c.jsonl", "{broken")
    command = ["score", bucket.uri("in"), "-o", bucket.uri("out/"), *FAST]
    assert "in/day=2/c.jsonl, line 1" in comity(*command, code=1).err
    bucket.put("in/day=2/c.jsonl", f'{{"text": "{KIND}"}}\n')
    assert "1 rows were already scored" in comity(*command).err
    assert ",true," in bucket.get("out/a b.csv") and '"allow"' in bucket.get("out/day=2/c.jsonl")


def test_earlier_output_under_the_input_is_not_scored_again(comity, bucket):
    bucket.put("in/a.csv", f"text\n{RUDE}\n")
    for output in ("in/scored/", "in/scored/", "in/all.csv", "in/all.csv"):
        ran = comity("score", bucket.uri("in/"), "-o", bucket.uri(output), *FAST)
        assert "rows 1 " in " ".join(ran.err.split())


def test_credentials_reach_no_message_report_or_receipt(comity, bucket):
    bucket.put("in/a.csv", f"id,text\n1,{RUDE}\n2,a,b\n")
    source, report = bucket.uri("in/a.csv"), ["--report", "report.html"]
    ran = comity("score", source, "-o", "out/", "--skip-broken", *report, *FAST)
    assert len(read_csv("out/a.csv")) == 1 and f"s3://{bucket.name}/in/a.csv, line 3" in ran.err
    shown = [ran.err, *(path.read_text() for path in Path().rglob("*") if path.is_file())]
    for arguments in (
        ["score", bucket.uri("missing.csv")],
        ["score", source.replace(bucket.name, "no-such-bucket")],
        ["score", source.replace("s3:", "odd:")],
        ["score", source, "-o", source],
        ["score", source, "-o", bucket.uri("out.zip")],
        ["score", "out/a.csv", "-o", source.replace(bucket.name, "no-such-bucket")],
        ["evaluate", source],
    ):
        shown.append(comity(*arguments, *FAST, code=1).err)
    bucket.put("labelled.csv", f"text,toxic\n{RUDE},1\nThanks.,0\n")
    ran = comity("evaluate", bucket.uri("labelled.csv"), "--json", *report, *FAST)
    shown += [ran.out, ran.err, Path("report.html").read_text()]
    assert [text for text in shown if "secret+" in text or "AKIAOURS" in text] == []
