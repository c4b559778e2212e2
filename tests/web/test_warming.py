import subprocess
import sys

# In a fresh process, since other tests have warmed this one.
SCRIPT = """
import gc, sys
from numba.core.dispatcher import Dispatcher
from yaodian import formats
from yaodian.keywords import METHODS
from yaodian.pipeline import Pipeline
from yaodian.report import Report
from yaodian.web import create_app, jobs

def loaded():
    kernels = (found for found in gc.get_objects() if issubclass(type(found), Dispatcher))
    return {(kernel.__name__, str(types)) for kernel in kernels for types in kernel.signatures}

pipeline = Pipeline()
create_app(pipeline)
before = loaded()
documents = list(formats.read(*sys.argv[1:]))
for given in documents, ["one"], [document.text for document in documents]:
    for job in [
        *(jobs.KeywordsJob(documents=given, method=name, explain=True) for name in METHODS),
        jobs.KeywordsJob(documents=given, tags=["芯片"], stop=["公司"]),
        jobs.TechJob(documents=given, words=["芯片"], explain=True),
        jobs.ClassifyJob(documents=given, explain=True),
        jobs.ClassifyJob(documents=given, taxonomy=["体育/足球", "科技/芯片: 光刻机"]),
        jobs.EventsJob(documents=given),
        jobs.EventsJob(documents=given, method="paper"),
    ]:
        list(job.records(pipeline))
    Report(given, pipeline)
print(bool(before), sorted(loaded() - before))
"""


def test_no_request_is_the_first_to_need_a_kernel(examples):
    command = [sys.executable, "-c", SCRIPT, examples / "news.jsonl", examples / "posts.csv"]
    assert subprocess.check_output(command, text=True).strip() == "True []"
