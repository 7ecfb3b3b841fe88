import json
import resource

import pytest
from bags import decoded
from mcap.reader import make_reader
from mcap.writer import Writer

from usv_control.errors import InputError
from usv_control.graph import topics
from usv_control.logs import writer as writer_module
from usv_control.logs.layout import PARAMETERS, Dossier, new_log_path
from usv_control.logs.reader import Log
from usv_control.logs.writer import LogWriter
from usv_control.safety.reports import Reply, Request
from usv_control.signals import Air, Vector

DOSSIER = Dossier({"namespace": "usv", "run": "a"}, {PARAMETERS: json.dumps({"a": 1}).encode()})
BOOT, EPOCH = 500.0, 1.8e9


def blow(writer, *seconds, epoch=EPOCH):
    """One gust and one commit for each second."""
    for second in seconds:
        data = topics.ANEMOMETER.codec.encode(Air(BOOT + second, Vector(second, 0)), epoch, "")
        writer.add([(BOOT + second, topics.ANEMOMETER, data)], epoch)
        writer.commit()
    return writer


def gusts(path):
    return [air.velocity.x for air in Log(path).signals(topics.ANEMOMETER)]


@pytest.fixture
def writer(tmp_path):
    return LogWriter(tmp_path / "a.mcap", DOSSIER, BOOT, EPOCH)


@pytest.mark.parametrize("closed", [True, False])
def test_other_readers_open_it_whether_or_not_it_was_closed(writer, closed):
    blow(writer, 1, 2, 3)
    if closed:
        writer.close()
    read = decoded(writer.path)["/usv/anemometer"]
    assert [(t - EPOCH - BOOT, air.vector.x) for t, air in read] == [(1, 1), (2, 2), (3, 3)]
    with writer.path.open("rb") as file:
        assert len(list(make_reader(file, validate_crcs=True).iter_messages())) == 3
    log = Log(writer.path)
    assert len(log.signals(topics.ANEMOMETER)) == 3
    assert (log.parameters, log.parts[0].closed) == ({"a": 1}, closed)


def test_a_file_cut_anywhere_gives_all_that_was_committed_before_the_cut(writer, tmp_path):
    sizes = [blow(writer, second).path.stat().st_size for second in range(4)]
    whole, cut = writer.path.read_bytes(), tmp_path / "cut.mcap"
    for size in range(sizes[0], len(whole), 7):
        for filling in b"", bytes(300):
            cut.write_bytes(whole[:size] + filling)
            committed = sum(size >= then for then in sizes)
            assert gusts(cut)[:committed] == list(range(committed))


def test_a_damaged_chunk_costs_only_itself(writer):
    sizes = [blow(writer, second).path.stat().st_size for second in range(4)]
    content = bytearray(writer.path.read_bytes())
    content[sizes[1] + 30] ^= 0xFF
    writer.path.write_bytes(content)
    log = Log(writer.path)
    assert [air.velocity.x for air in log.signals(topics.ANEMOMETER)] == [0, 1, 3]
    assert log.parts[0].damaged_chunks == 1


def test_setting_the_wall_clock_moves_no_time_and_no_stamp(writer):
    blow(blow(writer, 1), 2, epoch=EPOCH - 86_400)
    read = list(Log(writer.path).messages(topics.ANEMOMETER))
    assert [time for t, _, air in read for time in (t, air.stamp)] == pytest.approx([1, 1, 2, 2])


def test_a_second_writer_goes_on_in_a_second_file_that_is_read_with_the_first(writer):
    before = blow(writer, 1).path.read_bytes()
    second = blow(LogWriter(writer.path, DOSSIER, BOOT + 5, EPOCH + 60), 6, epoch=EPOCH + 60)
    blow(LogWriter(writer.path, Dossier({"namespace": "usv", "run": "b"}, {"c": b""}), 0, 0), 9)
    assert (second.path.name, writer.path.read_bytes()) == ("a.2.mcap", before)
    assert [t for t, _, _ in Log(writer.path).messages(topics.ANEMOMETER)] == [1, 6]
    assert gusts(second.path) == [6]


def test_what_a_restarted_recorder_is_sent_again_is_read_once(writer):
    arm, hold = (Request(BOOT + 1, name, Reply(True, "")) for name in ("arm", "hold"))
    for one, requests in (
        (writer, [arm]),
        (LogWriter(writer.path, DOSSIER, BOOT, EPOCH), [arm, hold]),
    ):
        encoded = (topics.REQUEST.codec.encode(request, EPOCH, "") for request in requests)
        one.add([(BOOT, topics.REQUEST, data) for data in encoded], EPOCH)
        one.close()
    log = Log(writer.path.parent)
    assert [request.service for request in log.signals(topics.REQUEST)] == ["arm", "hold"]


def test_a_write_that_fails_half_way_leaves_a_whole_file(writer):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    size = blow(writer, 1, 2).path.stat().st_size
    resource.setrlimit(resource.RLIMIT_FSIZE, (size + 20, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            blow(writer, 3)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(decoded(writer.path)["/usv/anemometer"]) == 2


def test_what_is_no_log_of_ours_is_refused_with_the_cause(tmp_path, monkeypatch):
    (tmp_path / "text.mcap").write_text("t,x,y")
    foreign = Writer(str(tmp_path / "foreign.mcap"))
    foreign.start()
    foreign.finish()
    monkeypatch.setattr(writer_module, "FORMAT", 99)
    LogWriter(tmp_path / "newer.mcap", DOSSIER, 0, 0)
    for name, cause in [
        ("absent", "No such file"),
        ("text", "not an MCAP log"),
        ("foreign", "it was not recorded by usv_control"),
        ("newer", "format 99 is newer"),
    ]:
        with pytest.raises(InputError, match=f"{name}.mcap: {cause}"):
            Log(tmp_path / f"{name}.mcap")


def test_runs_that_begin_in_the_same_second_get_different_files():
    assert len({new_log_path("", "sim") for _ in range(20)}) == 20
