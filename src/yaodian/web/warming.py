"""Run every job once, so that no request waits for a model to load or a kernel to compile."""

from yaodian.keywords import METHODS
from yaodian.library import Library
from yaodian.pipeline import Pipeline
from yaodian.report import Report
from yaodian.web.jobs import ClassifyJob, EventsJob, KeywordsJob, TechJob

_TEXTS = (
    "#芯片量产#【新芯片今天量产】这款芯片将用于手机和服务器，芯片工厂已经开工。",
    "#芯片量产#【芯片工厂开工】新芯片量产之后，手机厂商纷纷下单。",
    "【球队夺冠】主场球迷见证了球队的第一个联赛冠军。",
    "The city marathon drew 30,000 runners, and the marathon record fell.",
    "Marathon runners praised the new city course after the record fell.",
)
_DOCUMENTS = [
    {"title": text[:12], "text": text, "time": f"2026-03-0{day} 10:00", "likes": day}
    for day, text in enumerate(_TEXTS, 1)
]


def warm_up(pipeline: Pipeline, library: Library | None) -> None:
    jobs = [
        *(KeywordsJob(documents=_DOCUMENTS, method=name, explain=True) for name in METHODS),
        KeywordsJob(documents=_DOCUMENTS, k="auto", words=["芯片工厂"], synonyms=["手机,电话"]),
        TechJob(documents=_DOCUMENTS, explain=True),
        ClassifyJob(documents=_DOCUMENTS, explain=True),
        ClassifyJob(documents=_DOCUMENTS, taxonomy=["芯片", "足球"]),
        EventsJob(documents=_DOCUMENTS, method="paper"),
    ]
    for job in jobs:
        list(job.records(pipeline))
    Report(_DOCUMENTS, pipeline)
    if library:
        library.search(_TEXTS[0], related=True)
        pipeline.classifier.copy().update([{"text": _TEXTS[0], "label": "芯片"}])
