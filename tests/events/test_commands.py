def posts(tmp_path, *times):
    path = tmp_path / "posts.csv"
    rows = (f"p{number},{time},大桥通车第{number}天\n" for number, time in enumerate(times))
    path.write_text("id,time,text\n" + "".join(rows), "utf-8")
    return path


def test_a_post_with_an_unreadable_time_is_named_and_kept(cli, tmp_path):
    run = cli("events", posts(tmp_path, "2026-05-30 09:00", "某天"))
    assert sorted(id for event in run.records for id in event["post_ids"]) == ["p0", "p1"]
    assert "placed by their words: p1" in run.err


def test_times_without_a_year_need_now(cli, tmp_path):
    path = posts(tmp_path, "5月30日 09:00", "5月31日 23:54")
    refused = cli("events", path)
    assert (refused.status, refused.out) == (2, "")
    assert "--now" in refused.err.splitlines()[-1]
    assert cli("events", path, "--now", "2026-06-01").records[0]["start"].startswith("2026-05-30")


def test_evaluation_takes_the_word_lists_that_change_the_grouping(cli, tmp_path):
    path, synonyms = tmp_path / "gold.csv", tmp_path / "synonyms.txt"
    path.write_text(
        "event,text\n桥,澜川大桥通车\n桥,Lanchuan Bridge opens\n果,荔枝丰收\n雪,Heavy snow\n",
        "utf-8",
    )
    synonyms.write_text("澜川大桥,Lanchuan Bridge\n通车,opens\n", "utf-8")
    for options, events, recall in ((), 4, 0.75), (("--synonyms", synonyms), 3, 1):
        [scores] = cli("evaluate", "events", path, *options).records
        assert (scores["found_events"], scores["recall"]) == (events, recall)
        assert len(cli("events", path, *options).records) == events


def test_a_column_in_the_stop_list_is_no_title(cli, tmp_path):
    path, stop = tmp_path / "posts.csv", tmp_path / "stop.txt"
    rows = (
        "【晚间书摘】荔枝丰收",
        "#晚間書摘# 球队夺冠",
        "【晚间书摘】银行降息",
        "【晚间书摘停更】再会",
    )
    path.write_text("\n".join(["text", *rows]), "utf-8")
    stop.write_text("晚间书摘\n", "utf-8")
    titles = {event["title"] for event in cli("events", path, "--stop", stop).records}
    assert titles == {"荔枝丰收", "球队夺冠", "银行降息", "晚间书摘停更"}
